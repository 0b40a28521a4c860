// Checks and times the mat-vec before and after its move to archpolicy.
#include "workload.cuh"

using matvec_call = cudaError_t (*)(const operands&, cudaStream_t);

// The layers of one shape as a graph, so that the host's share of a launch is not timed.
class layers {
 public:
  layers(const workload& work, shape s, matvec_call call) : count_(workload::layers_of(s)) {
    cudaGraph_t graph = nullptr;
    require(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal), "capture");
    for (int i = 0; i < count_; ++i) require(call(work.layer(s, i), cudaStreamPerThread), "launch");
    require(cudaStreamEndCapture(cudaStreamPerThread, &graph), "capture");
    require(cudaGraphInstantiate(&graph_, graph), "instantiate");
    cudaGraphDestroy(graph);
    require(cudaEventCreate(&start_), "event");
    require(cudaEventCreate(&stop_), "event");
  }
  layers(const layers&) = delete;
  layers& operator=(const layers&) = delete;
  ~layers() {
    cudaGraphExecDestroy(graph_);
    cudaEventDestroy(start_);
    cudaEventDestroy(stop_);
  }

  // Runs them once from a cold L2, and returns the time of one.
  double microseconds(const workload& work) const {
    float elapsed = 0;
    work.evict();
    require(cudaEventRecord(start_), "record");
    require(cudaGraphLaunch(graph_, nullptr), "run");
    require(cudaEventRecord(stop_), "record");
    require(cudaEventSynchronize(stop_), "run");
    require(cudaEventElapsedTime(&elapsed, start_, stop_), "time");
    return 1000.0 * elapsed / count_;
  }

 private:
  int count_;
  cudaGraphExec_t graph_ = nullptr;
  cudaEvent_t start_ = nullptr;
  cudaEvent_t stop_ = nullptr;
};

static double peak_bytes_per_microsecond() {
  int kilohertz = 0;
  int bits = 0;
  require(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrMemoryClockRate, 0), "clock");
  require(cudaDeviceGetAttribute(&bits, cudaDevAttrGlobalMemoryBusWidth, 0), "bus");
  return 2e-3 * kilohertz * bits / 8;
}

// Prints a line for each shape, and then the geometric mean of the gains.
static void report(const workload& work, const char* title, const std::vector<shape>& shapes) {
  std::printf("%-16s %10s %10s %6s %18s\n", title, "before, us", "after, us", "gain", "of peak bandwidth");
  double mean = 1;
  for (const shape s : shapes) {
    const layers both[] = {{work, s, matvec_before}, {work, s, matvec_after}};
    constexpr int rounds = 31;
    std::vector<double> times[2];
    for (int turn = 0; turn < 2 * rounds; ++turn) {
      const bool is_checked = turn >= 2 * rounds - 2;
      if (is_checked) work.reset(s);
      times[turn % 2].push_back(both[turn % 2].microseconds(work));
      if (is_checked && !work.check(s)) require(cudaErrorAssert, "WRONG RESULT");
    }
    for (auto& each : times) std::sort(each.begin(), each.end());
    const double before = times[0][rounds / 2];
    const double after = times[1][rounds / 2];
    const double share = sizeof(tile) * workload::tiles_of(s) / after / peak_bytes_per_microsecond();
    std::printf("%6d x %-7d %10.1f %10.1f %6.2f %17.0f%%\n", s.rows, s.columns, before, after, before / after,
                100 * share);
    mean *= std::pow(before / after, 1.0 / shapes.size());
  }
  std::printf("%-38s %6.2f\n\n", "geometric mean", mean);
}

int main() {
  if (int devices = 0; cudaGetDeviceCount(&devices) != cudaSuccess) return std::puts("no GPU"), 0;
  const workload work;
  report(work, "tuned shapes", tuned_shapes);
  report(work, "other shapes", other_shapes);
  std::puts("all results are right");
}
