// Every routed call beside stock's, in the settings of real programs. Where stock does the right thing, the drop-in
// must too. A new setting is one case, which `for_each_length` or `for_each_call` takes through all the calls.
#include <atomic>
#include <chrono>
#include <map>
#include <thread>

#include "bench.cuh"
#include "support/ballast.cuh"
#include "support/hog.cuh"

namespace conformance {

// In a seeded order, since a kernel that two calls share is loaded by the first.
const std::vector<call>& all_calls() {
  static const std::vector<call> calls = [] {
    std::vector<call> all;
    add_cub_calls(all);
    add_thrust_calls(all);
    std::shuffle(all.begin(), all.end(), std::mt19937(1));
    return all;
  }();
  return calls;
}

// What stock does on an idle card, by length.
using reference = std::map<int, outcome>;

// It has seeded lengths of every magnitude, and those on both sides of each change of path, policy or route.
const reference& reference_of(const bench& on, const call& each) {
  static std::map<std::string, reference> known;
  reference& found = known[each.name];
  if (!found.empty()) return found;

  const auto route_at = [&](int count) { return on.run(each.ours, count, {false}), last_route(); };
  std::mt19937 random(static_cast<unsigned>(each.name.size()));
  std::vector<int> lengths{1};
  for (int least = 8; least < longest / 2; least *= 4) lengths.push_back(least + static_cast<int>(random() % least));
  lengths.push_back(longest);
  for (std::size_t next = 1; next < lengths.size(); ++next) {
    int low = lengths[next - 1];
    int high = lengths[next];
    const std::string before = route_at(low);
    if (high - low == 1 || route_at(high) == before) continue;
    while (high - low > 1) {
      const int middle = low + (high - low) / 2;
      (route_at(middle) == before ? low : high) = middle;
    }
    if (high != lengths[next]) lengths.insert(lengths.begin() + next, high);
    if (low != lengths[next - 1]) lengths.insert(lengths.begin() + next, low);
  }
  for (const int count : lengths) {
    found[count] = on.run(each.stock, count);
    REQUIRE(found[count].error == cudaSuccess);
  }
  return found;
}

template <class Check>
void for_each_call(const bench& on, Check check) {
  for (const call& each : all_calls()) reference_of(on, each);
  for (const call& each : all_calls()) {
    INFO(each.name);
    check(each, reference_of(on, each));
  }
}

template <class Check>
void for_each_length(const bench& on, Check check) {
  for_each_call(on, [&](const call& each, const reference& lengths) {
    for (const auto& entry : lengths) {
      CAPTURE(entry.first);
      check(each, entry.first, entry.second);
    }
  });
}

static __global__ void do_nothing() {}

// It comes first, so that it meets each kernel's first use.
TEST_CASE("a pending error is returned or left pending") {
  const bench on;
  const auto fail = [] {
    do_nothing<<<1, 5000>>>();
    return cudaPeekAtLastError();
  };
  const cudaError_t failure = fail();
  REQUIRE((failure != cudaSuccess && cudaGetLastError() == failure));
  // What the call returns, and what is pending after it.
  const auto errors_of = [&](const way& through, int count) {
    on.reset(count);
    fail();
    const cudaError_t returned = on.start(through, count, {false}).so_far.error;
    const std::pair errors(returned, cudaGetLastError());
    REQUIRE_OK(cudaDeviceSynchronize());
    return errors;
  };
  for (const call& each : all_calls()) {
    for (const int count : {100, 5000, 30'000, 2'000'000, longest}) {
      const auto ours = errors_of(each.ours, count);
      if (ours.first == failure || ours.second == failure) continue;
      // Some of CUB's own calls return another error in its place.
      on.run(each.ours, count, {false});
      const std::string route = last_route();
      INFO(each.name, " of ", count, ": ", route);
      CHECK((route.find("route CUB") != std::string::npos && errors_of(each.stock, count) == ours));
    }
  }
}

TEST_CASE("an idle card") {
  const bench on;
  for_each_length(on, [&](const call& each, int count, const outcome& right) {
    CHECK(on.run(each.ours, count, {false}) == right);
  });
}

TEST_CASE("scratch of stock's size, and scratch that was asked for the longest input") {
  const bench on;
  for_each_length(on, [&](const call& each, int count, const outcome& right) {
    if (each.is_thrusts()) return;
    for (const int shift : {-1, 0}) {
      CHECK(on.run(each.ours, count, {true, shift, on.query(each.stock, count)}) == right);
    }
    CHECK(on.run(each.ours, count, {true, -1, on.query(each.ours, longest)}) == right);
  });
}

TEST_CASE("one buffer for every request, at any alignment") {
  const bench on;
  for_each_length(on, [&](const call& each, int count, const outcome& right) {
    on.reset(count);
    const bench::started stock = on.start(each.stock, count);
    REQUIRE(on.finish(stock) == right);
    // Where Thrust copies zipped values, it needs their alignment itself.
    for (const int shift : stock.requests > 1 ? std::vector{-1} : std::vector{0, 1, 7, 255}) {
      CAPTURE(shift);
      on.reset(count);
      const bench::started ours = on.start(each.ours, count, {true, shift});
      CHECK(on.finish(ours) == right);
      CHECK(ours.requests == stock.requests);
    }
  });
}

// A call that waits for its stream has no graph.
struct captured {
  cudaGraph_t graph = nullptr;
  bench::started made;

  captured(const bench& on, const way& through, int count) {
    REQUIRE_OK(cudaStreamBeginCapture(on.stream(), cudaStreamCaptureModeGlobal));
    made = on.start(through, count);
    if (cudaStreamEndCapture(on.stream(), &graph) != cudaSuccess) made.so_far.error = cudaErrorStreamCaptureInvalidated;
    static_cast<void>(cudaGetLastError());
  }
  captured(const captured&) = delete;
  captured& operator=(const captured&) = delete;
  ~captured() {
    if (graph != nullptr) cudaGraphDestroy(graph);
  }

  bool is_whole() const { return made.so_far.error == cudaSuccess; }
};

TEST_CASE("a graph that is updated from any length to any other is right, or the update is refused") {
  const bench on;
  int accepted = 0;
  for_each_call(on, [&](const call& each, const reference& lengths) {
    std::map<int, captured> graphs;
    for (const auto& entry : lengths) {
      CAPTURE(entry.first);
      if (graphs.try_emplace(entry.first, on, each.ours, entry.first).first->second.is_whole()) continue;
      CHECK(!captured(on, each.stock, entry.first).is_whole());
      graphs.erase(entry.first);
    }
    for (const auto& from : graphs) {
      for (const auto& to : graphs) {
        INFO("from ", from.first, " to ", to.first);
        cudaGraphExec_t runnable = nullptr;
        cudaGraphExecUpdateResultInfo why{};
        REQUIRE_OK(cudaGraphInstantiate(&runnable, from.second.graph, 0));
        if (from.first == to.first || cudaGraphExecUpdate(runnable, to.second.graph, &why) == cudaSuccess) {
          accepted += from.first != to.first ? 1 : 0;
          on.reset(to.first);
          REQUIRE_OK(cudaGraphLaunch(runnable, on.stream()));
          CHECK(on.finish(to.second.made) == lengths.at(to.first));
        }
        static_cast<void>(cudaGetLastError());
        REQUIRE_OK(cudaGraphExecDestroy(runnable));
      }
    }
  });
  CHECK(accepted > 0);
}

// The resident kernel waits for the call to end, and gives up after about a second.
bool ends_beside(test::hog::share taken, const bench& on, const way& through, int count, const outcome& right) {
  on.reset(count);
  test::hog resident(2'000'000'000, taken);
  const bench::started made = on.start(through, count);
  REQUIRE_OK(cudaStreamSynchronize(on.stream()));
  const bool has_ended = resident.release();
  CHECK(on.finish(made) == right);
  return has_ended;
}

TEST_CASE("a resident kernel that leaves one SM free") {
  const bench on;
  for_each_length(on, [&](const call& each, int count, const outcome& right) {
    if (count == longest) return;  // It takes the path of the length before it, and one SM takes its time.
    if (!ends_beside(test::hog::share::all_but_one_sm, on, each.ours, count, right)) {
      CHECK(!ends_beside(test::hog::share::all_but_one_sm, on, each.stock, count, right));
    }
  });
}

// Loading a kernel waits for the kernels that run. The reset unloads all.
TEST_CASE("a resident kernel, after a warm-up at another length") {
  for_each_call(bench(), [](const call&, const reference&) {});
  for (const int warm_up : {longest, 1 << 20, 3000}) {
    CAPTURE(warm_up);
    REQUIRE_OK(cudaDeviceReset());
    const bench on;
    for_each_call(on, [&](const call& each, const reference& lengths) {
      for (const way& through : {each.ours, each.stock}) on.run(through, warm_up);
      for (const auto& entry : lengths) {
        CAPTURE(entry.first);
        if (!ends_beside(test::hog::share::few_warps, on, each.ours, entry.first, entry.second)) {
          CHECK(!ends_beside(test::hog::share::few_warps, on, each.stock, entry.first, entry.second));
        }
      }
    });
  }
}

TEST_CASE("another thread waits for the device during each first call") {
  for_each_call(bench(), [](const call&, const reference&) {});
  REQUIRE_OK(cudaDeviceReset());
  const bench on;
  std::atomic<bool> is_over{false};
  int failures = 0;
  std::thread other([&] {
    for (; !is_over; std::this_thread::sleep_for(std::chrono::microseconds(20))) {
      failures += cudaDeviceSynchronize() != cudaSuccess ? 1 : 0;
    }
  });
  for_each_call(
      on, [&](const call& each, const reference& lengths) { CHECK(on.run(each.ours, 1, {false}) == lengths.at(1)); });
  is_over = true;
  other.join();
  CHECK(failures == 0);
}

TEST_CASE("little free memory, for the call and for the program's next cudaMalloc") {
  const bench on;
  // This loads the kernels, which takes memory too.
  for_each_length(on, [&](const call& each, int count, const outcome&) {
    for (const way& through : {each.ours, each.stock}) on.run(through, count, {false});
  });
  for (const std::size_t left : {6 << 20, 40 << 20, 320 << 20}) {
    CAPTURE(left);
    const test::ballast rest(left);
    const auto can_take_what_is_left = [&] {
      void* data = nullptr;
      const bool can = cudaMalloc(&data, left - (2 << 20)) == cudaSuccess;
      return cudaFree(data), cudaGetLastError(), can;
    };
    for_each_length(on, [&](const call& each, int count, const outcome& right) {
      // CUB's calls allocate nothing, so their longest input stands for all.
      if (!each.is_thrusts() && count != longest) return;
      const outcome ours = on.run(each.ours, count, {false});
      CHECK(can_take_what_is_left());
      if (!(ours == right)) CHECK(ours == on.run(each.stock, count, {false}));
    });
  }
}

// The next kernel of its stream may start at once, if it is launched as a dependent one.
static __global__ void trigger_and_wait(volatile int* flags) {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
  for (const long long start = clock64(); flags[0] == 0;) {
    if (clock64() - start > 1'000'000'000) flags[1] = flags[0] = 1;
  }
}

static __global__ void answer(volatile int* flags) { flags[0] = 1; }

TEST_CASE("behind a kernel that has triggered its dependents, and waits for a large block of another stream") {
  const bench on;
  archpolicy::device gpu;
  cudaStream_t other = nullptr;
  REQUIRE_OK(archpolicy::current_device(gpu));
  REQUIRE_OK(cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking));
  REQUIRE_OK(cudaFuncSetAttribute(answer, cudaFuncAttributeMaxDynamicSharedMemorySize, gpu.smem_per_block_optin));
  test::buffer<int> flags(2);
  const auto blocks_the_answer = [&](const way& through, int count, const outcome& right) {
    on.run(through, count);
    on.reset(count);
    flags.write({0, 0});
    trigger_and_wait<<<1, 1, 0, on.stream()>>>(flags.get());
    const bench::started made = on.start(through, count);
    std::this_thread::sleep_for(std::chrono::microseconds(200));
    answer<<<1, 1024, gpu.smem_per_block_optin, other>>>(flags.get());
    CHECK(on.finish(made) == right);
    return flags.read()[1] != 0;
  };
  for_each_length(on, [&](const call& each, int count, const outcome& right) {
    if (each.is_thrusts() || !blocks_the_answer(each.ours, count, right)) return;
    // CUB's own merge sort begins with a dependent launch.
    CHECK(each.name.find("DeviceMergeSort::") == 0);
    CHECK(last_route().find("route CUB") != std::string::npos);
    CHECK(blocks_the_answer(each.stock, count, right));
  });
  REQUIRE_OK(cudaStreamDestroy(other));
}

// It comes last, since its context outlives no reset.
TEST_CASE("a stream of a green context") {
  const test::green_context part(8);
  if (part.sm_count() == 0) test::skip("the card has no such part");
  const bench on(part.make_stream());
  for_each_length(on, [&](const call& each, int count, const outcome& right) {
    CHECK(on.run(each.ours, count, {false}) == right);
    // Only the sorts of segments keep our kernel, since a file need not hold CUB's.
    const std::string route = last_route();
    INFO(route);
    CHECK((route.find("route CUB") != std::string::npos || route.find("segment_sort") != std::string::npos));
    if (!each.is_thrusts())
      CHECK(captured(on, each.ours, count).is_whole() >= captured(on, each.stock, count).is_whole());
  });
}

}  // namespace conformance
