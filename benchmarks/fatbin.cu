// Prints the milliseconds that the first sum, scan and top-k of a process take together, and then the second.
// The first include loading the image: unpacking it, or compiling its PTX. fatbin.py runs this.
#include <archpolicy/reduce.cuh>
#include <archpolicy/scan.cuh>
#include <archpolicy/topk.cuh>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

constexpr int length = 1 << 16;
constexpr int peak = 12345;

struct arrays {
  float in[length];
  float scanned[length];
  float sum;
  float top;
  int top_index;
  alignas(256) char scratch[1 << 20];
};

void require(bool holds, const char* otherwise) {
  if (holds) return;
  std::fprintf(stderr, "%s\n", otherwise);
  std::exit(1);
}

void require(const archpolicy::status& status) { require(status.ok(), status.message()); }
void require(cudaError_t code) { require(archpolicy::status::from_cuda(code, "CUDA")); }

double timed_calls(arrays* on_device) {
  std::vector<arrays> storage(1);
  arrays& on_host = storage[0];
  for (int i = 0; i < length; ++i) on_host.in[i] = i == peak ? 100 : i % 2;
  require(cudaMemcpy(on_device, &on_host, sizeof(arrays), cudaMemcpyHostToDevice));
  require(cudaDeviceSynchronize());

  std::size_t bytes = sizeof(on_device->scratch);
  const auto start = std::chrono::steady_clock::now();
  require(archpolicy::sum(on_device->scratch, bytes, on_device->in, &on_device->sum, length));
  require(archpolicy::inclusive_sum(on_device->scratch, bytes, on_device->in, on_device->scanned, length));
  require(
      archpolicy::topk(on_device->scratch, bytes, on_device->in, &on_device->top, &on_device->top_index, length, 1));
  require(cudaDeviceSynchronize());
  const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;

  require(cudaMemcpy(&on_host, on_device, sizeof(arrays), cudaMemcpyDeviceToHost));
  float total = 0;
  for (int i = 0; i < length; ++i) require(on_host.scanned[i] == (total += on_host.in[i]), "wrong scan");
  require(on_host.sum == total, "wrong sum");
  require(on_host.top == 100 && on_host.top_index == peak, "wrong top-k");
  return taken.count();
}

}  // namespace

int main() {
  arrays* on_device = nullptr;
  require(cudaMalloc(&on_device, sizeof(arrays)));
  const double first = timed_calls(on_device);
  std::printf("%.3f %.3f\n", first, timed_calls(on_device));
}
