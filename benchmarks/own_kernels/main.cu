// The time in a graph of the kernels of kernels.cuh, by each route. All three must give the same bits.
#include <array>
#include <cstring>

#include "harness/timer.cuh"
#include "kernels.cuh"

namespace {

constexpr int launches = 100;
constexpr int rounds = 41;

template <class Launch>
cudaGraphExec_t graph_of(Launch launch) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t replay = nullptr;
  bench::check(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
  for (int i = 0; i < launches; ++i) launch(cudaStreamPerThread);
  bench::check(cudaStreamEndCapture(cudaStreamPerThread, &graph));
  bench::check(cudaGraphInstantiate(&replay, graph, 0));
  bench::check(cudaGraphDestroy(graph));
  return replay;
}

template <class Op, class T>
void compare(const char* name, int rows, int length, archpolicy::detail::stopwatch& watch) {
  const std::size_t items = std::size_t{1} * rows * length;
  bench::array<T> x(items);
  bench::array<T> y(items);
  bench::fill(x.get(), items);
  const std::array<cudaGraphExec_t, 3> graphs = {
      graph_of([&](cudaStream_t s) { bare<Op, T><<<rows, bare_threads, 0, s>>>(y.get(), x.get(), x.get(), length); }),
      graph_of([&](cudaStream_t s) {
        bench::check(archpolicy::prepare<by_rows, own<Op, T>>().launch(rows, s, y.get(), x.get(), x.get(), length));
      }),
      graph_of([&](cudaStream_t s) {
        bench::check(archpolicy::prepare<family<Op, T>>().launch(rows, s, y.get(), x.get(), x.get(), length));
      })};

  std::array<std::vector<double>, 3> times;
  std::vector<T> expected;
  for (int turn = 0; turn < 3 * rounds; ++turn) {
    const int route = (turn + turn / 3) % 3;
    if (turn < 3) y.poison(items);
    bench::check(
        watch.time([&] { return archpolicy::status::from_cuda(cudaGraphLaunch(graphs[route], nullptr), name); },
                   times[route].emplace_back()));
    if (turn == 0) expected = y.read();
    if (turn < 3 && std::memcmp(y.read().data(), expected.data(), items * sizeof(T)) != 0) {
      bench::check(archpolicy::status::error(cudaErrorUnknown, "%s differs on route %d", name, route));
    }
  }
  for (auto& each : times) std::sort(each.begin(), each.end());
  const double bare_time = times[0][rounds / 2];
  std::printf("%-8s %-4s %5d x %-5d %8.2f us %8.3f %8.3f\n", name, bench::type_name<T>(), rows, length,
              1000 * bare_time / launches, times[1][rounds / 2] / bare_time, times[2][rounds / 2] / bare_time);
  for (const cudaGraphExec_t graph : graphs) bench::check(cudaGraphExecDestroy(graph));
}

}  // namespace

int main() {
  archpolicy::device gpu;
  archpolicy::detail::stopwatch watch;
  bench::check(archpolicy::current_device(gpu));
  bench::check(watch.open(gpu));
  std::printf("%s: the bare kernel's time, and over that, a kernel of one's own and a family\n", gpu.name);
  for (const int rows : {1, 64, 4096}) {
    for (const int length : {4096, 5001}) {
      compare<silu, __half>("silu", rows, length, watch);
      compare<silu, __nv_bfloat16>("silu", rows, length, watch);
      compare<rms_norm, __half>("rms_norm", rows, length, watch);
      compare<rms_norm, __nv_bfloat16>("rms_norm", rows, length, watch);
    }
  }
}
