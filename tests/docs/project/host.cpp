// The pages on the tables and on run-time linking.
#include <archpolicy/arch.hpp>
#include <archpolicy/jit.hpp>

namespace tables {

using namespace archpolicy;
static_assert(parse_target("sm_100f")->has(feature::tcgen05));
static_assert(!parse_target("sm_120a")->has(feature::wgmma));
static_assert(!parse_target("sm_90f"));
static_assert(blocks_per_sm(limits_of(sm{120}), 512) == 3);

constexpr image fatbin[] = {cubin(*parse_target("90a")), ptx(*parse_target("89"))};
static_assert(image_for(sm{120}, fatbin).outcome == load_outcome::jit);

ARCHPOLICY_HOST_DEVICE constexpr int warps_for(target t) { return t.sm == sm{86} || t.sm == sm{89} ? 4 : 8; }
static_assert(warps_for(target{{89}}) == 4 && warps_for(target{{90}}) == 8);

}  // namespace tables

void report(const char* message, const std::string& log);

void linking(const char* text, const void* data, std::size_t size, float* x, float* y, int n, dim3 blocks, dim3 threads,
             cudaStream_t stream) {
  namespace jit = archpolicy::jit;
  jit::program program;
  cudaKernel_t kernel = nullptr;
  jit::status status = program.load({jit::source("transform.cu", text), jit::lto_ir("combine", data, size)});
  if (status.ok()) status = program.find("transform", kernel);
  if (!status.ok()) return report(status.message(), status.log());

  void* arguments[] = {&x, &y, &n};
  cudaLaunchKernel(kernel, blocks, threads, arguments, 0, stream);
}
