// tune_histogram HEADER: measures the kernel's policies on the card at hand.
#include <archpolicy/tune.cuh>

#include <random>

#include "histogram.cuh"

// No block has 2,048 threads: the tuner drops those policies without compiling them.
constexpr auto space = archpolicy::product<histogram::policy>({128, 256, 512, 2048}, {4, 16, 64});

archpolicy::status tune_into(const char* header) {
  if (archpolicy::device gpu; !archpolicy::current_device(gpu).ok()) return archpolicy::current_device(gpu);
  std::vector<unsigned char> text(1 << 26);
  std::generate(text.begin(), text.end(), std::minstd_rand());
  unsigned char* bytes = nullptr;
  unsigned* bins = nullptr;
  constexpr std::size_t bin_bytes = 256 * sizeof(unsigned);
  cudaError_t code = cudaMalloc(&bytes, text.size());
  if (code == cudaSuccess) code = cudaMalloc(&bins, bin_bytes);
  if (code == cudaSuccess) code = cudaMemcpy(bytes, text.data(), text.size(), cudaMemcpyDefault);
  if (code != cudaSuccess) return archpolicy::status::from_cuda(code, "the input");

  const auto reset = [&](long long) { cudaMemset(bins, 0, bin_bytes); };
  const auto run = [&](auto family, long long count) {
    const auto plan = archpolicy::prepare<decltype(family)>();
    if (!plan) return plan.status();
    return plan.launch(archpolicy::blocks_for(count, plan.policy()), nullptr, bytes, count, bins);
  };
  const auto check = [&](long long count) {
    std::vector<unsigned> expected(256), found(256);
    for (long long i = 0; i < count; ++i) ++expected[text[i]];
    cudaMemcpy(found.data(), bins, bin_bytes, cudaMemcpyDefault);
    return found == expected;
  };

  archpolicy::tuner tuner;
  const auto tuned = archpolicy::tune<histogram, space>(tuner, {100'000, 5'000'000, 1 << 26}, reset, run, check);
  cudaFree(bytes);
  cudaFree(bins);
  return tuned.ok() ? tuner.write(header) : tuned;
}

int main(int argc, char** argv) {
  if (argc != 2) return std::fputs("usage: tune_histogram HEADER\n", stderr), 2;
  const archpolicy::status outcome = tune_into(argv[1]);
  if (!outcome.ok()) std::fprintf(stderr, "%s\n", outcome.message());
  return outcome.ok() ? 0 : 1;
}
