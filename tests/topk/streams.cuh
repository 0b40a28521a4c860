// Graph capture, and running beside other work.
#pragma once

#include "inputs.cuh"
#include "support/hog.cuh"

namespace test {

// One ragged problem on one path, captured as a graph.
class captured_topk {
 public:
  captured_topk(const path<float, int>& path, problem<float> p)
      : p_(std::move(p)),
        in_(p_.items),
        lengths_(p_.shape.rows),
        values_(p_.shape.rows * p_.k),
        indices_(values_.size()) {
    archpolicy::topk_options options;
    options.sorted = p_.sorted;
    options.lengths = lengths_.get();
    REQUIRE_OK(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));

    // Global mode fails on any allocation or synchronisation.
    cudaGraph_t graph = nullptr;
    std::size_t bytes = scratch_.size();
    REQUIRE_OK(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeGlobal));
    REQUIRE_OK(path.run(path.overrides, scratch_.get(), bytes, {in_.get()}, values_.get(), indices_.get(), p_.shape,
                        p_.k, options, stream_));
    REQUIRE_OK(cudaStreamEndCapture(stream_, &graph));
    REQUIRE_OK(cudaGraphInstantiate(&graph_, graph, 0));
    REQUIRE_OK(cudaGraphDestroy(graph));
  }
  ~captured_topk() {
    cudaGraphExecDestroy(graph_);
    cudaStreamDestroy(stream_);
  }

  void draw_lengths(std::mt19937_64& random) {
    p_.lengths.resize(p_.shape.rows);
    for (int& length : p_.lengths) length = static_cast<int>(random() % (p_.shape.length + 1) >> random() % 2 * 12);
    lengths_.write(p_.lengths);
    expected_ = p_.expected();
  }

  // Each replay finds the scratch as the last one left it. Only this stream is waited for.
  void replay_and_check(int replays) {
    std::vector<float> values(values_.size());
    std::vector<int> indices(indices_.size());
    REQUIRE_OK(cudaMemsetAsync(indices_.get(), 0x7f, indices.size() * sizeof(int), stream_));
    for (int i = 0; i < replays; ++i) REQUIRE_OK(cudaGraphLaunch(graph_, stream_));
    REQUIRE_OK(
        cudaMemcpyAsync(values.data(), values_.get(), values.size() * sizeof(float), cudaMemcpyDefault, stream_));
    REQUIRE_OK(
        cudaMemcpyAsync(indices.data(), indices_.get(), indices.size() * sizeof(int), cudaMemcpyDefault, stream_));
    REQUIRE_OK(cudaStreamSynchronize(stream_));
    check_result(p_, expected_, values, indices);
  }

 private:
  problem<float> p_;
  positions expected_;
  buffer<float> in_;
  buffer<int> lengths_;
  buffer<float> values_;
  buffer<int> indices_;
  buffer<char> scratch_{64 << 20};
  cudaStream_t stream_ = nullptr;
  cudaGraphExec_t graph_ = nullptr;
};

// CTest also runs this alone, so that each kernel's first use in the process is inside a capture.
TEST_CASE("a captured first call follows new row lengths") {
  std::mt19937_64 random(8);
  for (const auto& path : paths_for<float, int>(30)) {
    if (path.is_for_copies) continue;
    CAPTURE(path.name);
    const std::int64_t length = std::min<std::int64_t>(path.longest, 70000);
    const problem<float> p{make_items<float>(kind::normal, 3 * length, random), {3, length}, 30, false, true};
    captured_topk graph(path, p);
    for (int round = 0; round < 3; ++round) {
      graph.draw_lengths(random);
      graph.replay_and_check(1);
    }
  }
}

TEST_CASE("thousands of replays finish while another stream holds most SMs") {
  std::mt19937_64 random(9);
  const problem<float> p{make_items<float>(kind::few_distinct, 2 * 300000, random), {2, 300000}, 300, false, true};
  using namespace archpolicy;
  for (const auto& path :
       std::vector<path<float, int>>{{"block", topk_with<paths::topk_block<float, true>, float, int*>},
                                     {"grid", topk_with<paths::topk_grid<float, int>, float, int*>, {{}, 40}},
                                     {"chosen", topk_with<void, float, int*>}}) {
    CAPTURE(path.name);
    captured_topk graph(path, p);
    graph.draw_lengths(random);
    graph.replay_and_check(1);  // Loading a kernel can wait for the device, so it must come before the hog.

    // The hardware starts a cluster only where all its blocks fit, so there the hogs come and go by themselves. The
    // other paths must finish on what one hog leaves.
    const bool needs_room = has_clusters && path.name == "chosen";
    for (int hogs = needs_room ? 50 : 1; hogs > 0; --hogs) {
      hog holder(needs_room ? 1000000 : hog::long_patience);
      for (int batch = needs_room ? 4 : 200; batch > 0; --batch) graph.replay_and_check(10);
      const bool held_throughout = holder.release();
      if (!needs_room) CHECK(held_throughout);
    }
  }
}

// A communication kernel may be waiting for the result.
TEST_CASE("every path runs beside a kernel that stays resident on half of every SM") {
  std::mt19937_64 random(10);
  for (const std::int64_t k : {20, 9000}) {
    for (const auto& path : paths_for<float, int>(k)) {
      if (path.is_for_copies) continue;
      CAPTURE(path.name);
      CAPTURE(k);
      const std::int64_t length = std::min<std::int64_t>(path.longest, 1 << 20);
      captured_topk graph(path, {make_items<float>(kind::normal, length, random), length, k, false, true});
      graph.draw_lengths(random);
      graph.replay_and_check(1);
      for (const hog::share share :
           {hog::share::few_warps, hog::share::half_of_each_sm, hog::share::a_warp_on_each_sm}) {
        CAPTURE(share);
        hog holder(hog::long_patience / 10, share);
        graph.replay_and_check(3);
        CHECK(holder.release());
      }
    }
  }
}

// The chooser's own choice for a batch of `items`, with the result of a plain call to hold it to.
class chosen_topk {
 public:
  static constexpr int k = 50;

  explicit chosen_topk(int items) : in_(make_items<float>(kind::normal, items, random_)) {
    REQUIRE_OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  }
  ~chosen_topk() { cudaStreamDestroy(stream); }

  void enqueue(archpolicy::batch shape) {
    archpolicy::topk_options options;
    options.sorted = true;
    std::size_t bytes = scratch_.size();
    REQUIRE_OK(cudaMemsetAsync(indices_.get(), 0, indices_.size() * sizeof(int), stream));
    REQUIRE_OK(archpolicy::topk(scratch_.get(), bytes, in_.get(), nullptr, indices_.get(), shape, k, options, stream));
  }
  cudaGraph_t capture(archpolicy::batch shape) {
    cudaGraph_t graph = nullptr;
    REQUIRE_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    enqueue(shape);
    REQUIRE_OK(cudaStreamEndCapture(stream, &graph));
    return graph;
  }
  bool was_right_for(archpolicy::batch shape) {
    const std::vector<int> found = result();
    enqueue(shape);
    return result() == found;
  }

  cudaStream_t stream = nullptr;

 private:
  std::vector<int> result() const {
    REQUIRE_OK(cudaStreamSynchronize(stream));
    return indices_.read();
  }

  std::mt19937_64 random_{11};
  buffer<float> in_;
  buffer<int> indices_{200 * k};
  buffer<char> scratch_{64 << 20};
};

TEST_CASE("a graph that is updated to another count of rows is right, or the update is refused") {
  constexpr int length = 131072;
  chosen_topk call(200 * length);
  for (const int from : {1, 8, 9, 30, 100, 200}) {
    for (const int to : {1, 8, 9, 30, 100, 200}) {
      const cudaGraph_t graphs[] = {call.capture({from, length}), call.capture({to, length})};
      cudaGraphExec_t runnable = nullptr;
      cudaGraphExecUpdateResultInfo why{};
      REQUIRE_OK(cudaGraphInstantiate(&runnable, graphs[0], 0));
      const bool is_accepted = cudaGraphExecUpdate(runnable, graphs[1], &why) == cudaSuccess;
      static_cast<void>(cudaGetLastError());
      REQUIRE_OK(cudaGraphLaunch(runnable, call.stream));
      CHECK_MESSAGE(call.was_right_for({is_accepted ? to : from, length}), "from ", from, " to ", to);
      CHECK((is_accepted || from != to));
      REQUIRE_OK(cudaGraphExecDestroy(runnable));
      for (const cudaGraph_t graph : graphs) REQUIRE_OK(cudaGraphDestroy(graph));
    }
  }
}

TEST_CASE("a few long rows end beside one resident warp on most SMs") {
  chosen_topk call(1 << 20);
  for (const archpolicy::batch shape : {archpolicy::batch(1 << 20), {8, 131072}}) {
    call.enqueue(shape);
    hog holder(hog::long_patience / 10, hog::share::a_warp_on_most_sms);
    call.enqueue(shape);
    REQUIRE_OK(cudaStreamSynchronize(call.stream));
    CHECK(holder.release());
    CHECK(call.was_right_for(shape));
  }
}

}  // namespace test
