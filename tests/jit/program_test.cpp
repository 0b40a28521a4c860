#include "inputs.hpp"

using namespace test;

namespace {

struct answer {
  int op;
  int arch;
};

answer apply(const jit::program& program) {
  cudaKernel_t kernel = nullptr;
  require_ok(program.find("apply", kernel));
  answer* out = nullptr;
  REQUIRE(cudaMallocHost(&out, sizeof(answer)) == cudaSuccess);
  *out = {};
  void* arguments[] = {&out};
  CHECK(cudaLaunchKernel(kernel, 1, 1, arguments, 0, nullptr) == cudaSuccess);
  CHECK(cudaDeviceSynchronize() == cudaSuccess);
  const answer result = *out;
  cudaFreeHost(out);
  return result;
}

}  // namespace

TEST_CASE("each kind of input runs, as a cubin and as PTX") {
  archpolicy::device gpu;
  require_ok(archpolicy::current_device(gpu));
  jit::program program;
  for (const jit::output output : {jit::output::best, jit::output::ptx}) {
    require_ok(program.load({kernel(), op_source("x * 2")}, {output, {}}));
    CHECK((program.code()->image.kind == archpolicy::image_kind::ptx) == (output == jit::output::ptx));
    CHECK(apply(program).op == 82);
    CHECK(apply(program).arch == gpu.sm.number * 10);
    if (archpolicy::parse_target("sm_80")->runs_on(gpu.sm)) {
      require_ok(program.load({kernel(), op_lto_ir("op_80.ltoir")}, {output, {}}));
      CHECK(apply(program).op == 800);
    }
  }
  require_ok(program.load({kernel(), op_ptx("sm_75")}));
  CHECK(apply(program).op == 42);
}

TEST_CASE("a kernel made at run time runs under the policy that its host reads from it") {
  struct policy {
    int threads;
    int items;
  };
  constexpr int most = 384 * 8;
  int* in = nullptr;
  REQUIRE(cudaMallocHost(&in, (most + 2) * sizeof(int)) == cudaSuccess);
  int* out = in + most;
  for (int i = 0; i < most; ++i) in[i] = i;

  for (const bool is_tuned : {false, true}) {
    jit::program program;
    require_ok(program.load({row_sum(is_tuned ? "-DTUNED" : "-std=c++17")}));
    policy p{};
    require_ok(program.read("row_sum_policy", p));
    const archpolicy::target code = program.code()->image.code;
    const int elsewhere = code.has(archpolicy::feature::cp_async) ? 256 : 128;
    REQUIRE(p.threads == (code.has(archpolicy::feature::wgmma) ? (is_tuned ? 96 : 384) : elsewhere));

    cudaKernel_t kernel = nullptr;
    require_ok(program.find("sum_row", kernel));
    out[0] = out[1] = 0;
    void* arguments[] = {&in, &out};
    CHECK(cudaLaunchKernel(kernel, 1, p.threads, arguments, 0, nullptr) == cudaSuccess);
    CHECK(cudaDeviceSynchronize() == cudaSuccess);
    const int count = p.threads * p.items;
    CHECK(out[0] == count * (count - 1) / 2);
    CHECK(out[1] == out[0]);

    CHECK(contains(program.read("row_sum_policy", p.threads).message(), "has 8 bytes"));
    CHECK(contains(program.read("absent", p).message(), "'absent'"));
    CHECK(cudaGetLastError() == cudaSuccess);
  }
  cudaFreeHost(in);
}

TEST_CASE("a program is loaded once, and outlives the cache") {
  jit::program first;
  jit::program second;
  require_ok(first.load({kernel(), op_source("x + 3")}));
  require_ok(second.load({kernel(), op_source("x + 3")}));
  CHECK(first.library() == second.library());
  jit::clear_cache();
  CHECK(apply(first).op == 44);
}

TEST_CASE("a failure is a status, and leaves no error behind") {
  jit::program program;
  cudaKernel_t found = nullptr;
  CHECK_FALSE(program.find("apply", found).ok());

  // PTX that is the only input goes to the driver as it is.
  const jit::input bad = jit::ptx("bad", ".version 8.0\n.target sm_75\n.address_size 64\n.entry k() { nonsense; }");
  const jit::status refused = program.load({bad}, {jit::output::ptx, {}});
  CHECK(refused.code() == cudaErrorInvalidPtx);
  CHECK(contains(refused.log(), "nonsense"));
  CHECK(program.code() == nullptr);

  const jit::input data = jit::ptx("data", ".version 8.0\n.target sm_75\n.address_size 64\n.visible .global .u32 g;");
  require_ok(program.load({data}, {jit::output::ptx, {}}));
  CHECK(cudaGetLastError() == cudaSuccess);

  require_ok(program.load({kernel(), op_source("x")}));
  CHECK(contains(program.find("absent", found).message(), "'absent'"));
  CHECK(cudaGetLastError() == cudaSuccess);
  CHECK(apply(program).op == 41);
}
