#include <archpolicy/jit.hpp>
#include <archpolicy/version.hpp>

#if ARCHPOLICY_VERSION < 200
#error "ARCHPOLICY_VERSION must be a number for the preprocessor"
#endif
#include <archpolicy/status.hpp>

namespace jit = archpolicy::jit;

archpolicy::status link_and_load(const void* data, std::size_t size) {
  const jit::input first = jit::lto_ir("ir", data, size);
  const std::vector<jit::input> inputs = {first, jit::ptx("ptx", ""), jit::source("a.cu", ""),
                                          jit::source("b.cu", "", {"-DB"})};
  const jit::input_kind kinds[] = {jit::input_kind::lto_ir, jit::input_kind::ptx, jit::input_kind::source};
  if (first.kind != kinds[0] || first.name.empty() || first.bytes.empty() || !first.flags.empty()) return {};

  jit::options how;
  for (const jit::output each : {jit::output::best, jit::output::cubin, jit::output::ptx}) how.output = each;
  how.link_flags = {"-lineinfo"};
  std::shared_ptr<const jit::binary> code;
  jit::status outcome = jit::link(archpolicy::sm{90}, inputs, code);
  outcome = jit::link(archpolicy::sm{90}, inputs, code, how);
  if (code->image.kind == archpolicy::image_kind::ptx || code->bytes == outcome.log()) return outcome;

  jit::program program;
  cudaKernel_t kernel = nullptr;
  outcome = program.load(inputs);
  outcome = program.load(inputs, how);
  if (program.code() != nullptr && program.library() != nullptr) outcome = program.find("kernel", kernel);
  jit::clear_cache();
  return outcome;
}

archpolicy::jit::status reads(const archpolicy::jit::program& program, int& value) {
  return program.read("variable", value);
}
