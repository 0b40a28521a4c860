// Linking needs no GPU, so every GPU's target is tested here.
#include <filesystem>
#include <fstream>
#include <ostream>
#include <thread>

#include "inputs.hpp"

using namespace test;
using archpolicy::sm;

namespace {

using result = std::shared_ptr<const jit::binary>;

result linked(int gpu, const std::vector<jit::input>& inputs, const jit::options& how = {}) {
  result code;
  require_ok(jit::link(sm{gpu}, inputs, code, how));
  return code;
}

jit::status refused(int gpu, const std::vector<jit::input>& inputs, const jit::options& how = {}) {
  result code;
  jit::status status = jit::link(sm{gpu}, inputs, code, how);
  CHECK(!status.ok());
  CHECK(code == nullptr);
  return status;
}

// What the image says it is, once its bytes bear that out.
doctest::String described(const result& code) {
  const std::string target = code->image.code.name().c_str();
  const bool is_cubin = code->image.kind == archpolicy::image_kind::cubin;
  CHECK(is_cubin == (code->bytes.rfind("\177ELF", 0) == 0));
  CHECK(contains(code->bytes, ((is_cubin ? "-arch " : ".target ") + target).c_str()));
  return ((is_cubin ? "cubin " : "ptx ") + target).c_str();
}

const jit::options as_ptx{jit::output::ptx, {}};

void write(const std::filesystem::path& file, const std::string& text) {
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << text;
}

}  // namespace

TEST_CASE("each GPU gets its most capable target") {
  const std::vector<jit::input> inputs{kernel(), op_lto_ir("op_80.ltoir")};
  CHECK(described(linked(86, inputs)) == "cubin sm_86");
  CHECK(described(linked(90, inputs)) == "cubin sm_90a");
  CHECK(described(linked(120, inputs)) == "cubin sm_120a");
  CHECK(described(linked(90, inputs, as_ptx)) == "ptx sm_90a");
}

TEST_CASE("NVRTC compiles the primitives, and a kernel gets the policy of its target") {
  const auto has_threads = [](int gpu, const jit::input& source, int threads) {
    const std::string ptx = linked(gpu, {source}, as_ptx)->bytes;
    const std::size_t bounds = ptx.find(".maxntid ");
    return bounds != std::string::npos && std::stoi(ptx.substr(bounds + 9, 4)) == threads;
  };
  CHECK(has_threads(75, row_sum(), 128));
  CHECK(has_threads(86, row_sum("-default-device"), 256));
  CHECK(has_threads(90, row_sum("-std=c++20"), 384));
  CHECK(has_threads(90, row_sum("-DTUNED"), 96));
  CHECK(has_threads(120, row_sum("-DTUNED"), 256));

  result code;
  const jit::status status = jit::link(sm{90}, {row_sum()}, code);
  require_ok(status);
  CHECK_FALSE(contains(status.log(), "warning"));
}

TEST_CASE("a GPU that the linker does not know gets its family's cubin, or else PTX") {
  const std::vector<jit::input> inputs{kernel(), op_source("x")};
  CHECK(described(linked(129, inputs)) == "cubin sm_121f");
  const result future = linked(250, inputs);
  CHECK(described(future) == "ptx sm_121");
  CHECK_FALSE(contains(future->bytes, "call"));
  CHECK(refused(250, inputs, {jit::output::cubin, {}}).code() == cudaErrorNoKernelImageForDevice);
}

TEST_CASE("PTX links into a cubin, and alone is its own fallback") {
  CHECK(described(linked(90, {kernel(), op_ptx("sm_90a")})) == "cubin sm_90a");
  CHECK(described(linked(80, {op_ptx("sm_35")})) == "cubin sm_80");
  CHECK(linked(250, {op_ptx("sm_80")})->bytes == op_ptx("sm_80").bytes);
  CHECK(contains(refused(250, {kernel(), op_ptx("sm_80")}).message(), "LTO-IR and source only"));
}

TEST_CASE("a fatbin gives the newest LTO-IR that the GPU can run") {
  const std::vector<jit::input> inputs{kernel(), op_lto_ir("op_80_90a.fatbin")};
  CHECK(contains(linked(90, inputs, as_ptx)->bytes, " 900;"));
  CHECK(contains(linked(100, inputs, as_ptx)->bytes, " 800;"));
}

TEST_CASE("input that is too new is refused before anything is compiled") {
  const auto check = [](int gpu, const jit::input& op, const char* built_for) {
    const jit::status status = refused(gpu, {jit::source("broken.cu", "broken"), op});
    CHECK(status.code() == cudaErrorNoKernelImageForDevice);
    CHECK(contains(status.message(), op.name.c_str()));
    CHECK(contains(status.message(), built_for));
  };
  check(75, op_lto_ir("op_80.ltoir"), "built for sm_80, which an sm_75 GPU");
  check(100, op_lto_ir("op_90a.ltoir"), "built for sm_90a");
  check(75, op_lto_ir("op_80_90a.fatbin"), "sm_90a");
  check(86, op_ptx("sm_90"), "built for sm_90");
  check(120, op_ptx("sm_100f"), "built for sm_100f");
}

TEST_CASE("bad input is named") {
  CHECK(refused(90, {}).code() == cudaErrorInvalidValue);
  CHECK(contains(refused(90, {jit::ptx("text", "int main() {}")}).message(), "'text' is not PTX"));
  CHECK(contains(refused(90, {jit::lto_ir("%s", "abc", 3)}).message(), "'%s' is neither LTO-IR"));
  CHECK(contains(refused(90, {jit::source("a.cu", "", {"-arch=sm_80"})}).message(), "leave out '-arch=sm_80'"));
  CHECK(contains(refused(90, {op_ptx("sm_80")}, {jit::output::best, {"-nonsense"}}).log(), "-nonsense"));

  const jit::input whole = op_lto_ir("op_80_90a.fatbin");
  for (std::size_t size = 0; size < whole.bytes.size(); size += 7) {
    CHECK(refused(90, {jit::lto_ir("cut", whole.bytes.data(), size)}).code() == cudaErrorInvalidKernelImage);
  }
}

TEST_CASE("the status carries the log") {
  const jit::status compiled = refused(90, {kernel(), op_source("missing_one + missing_two")});
  CHECK(compiled.code() == cudaErrorInvalidSource);
  CHECK(contains(compiled.message(), "missing_one"));
  CHECK(contains(compiled.log(), "missing_two"));
  CHECK(contains(refused(90, {kernel()}).log(), "Unresolved extern function 'op'"));

  result code;
  for (int time = 0; time < 2; ++time) {
    const jit::status warned = jit::link(sm{90}, {jit::source("a.cu", "__global__ void k() { int idle; }")}, code);
    CHECK(warned.ok());
    CHECK(contains(warned.log(), "idle"));
  }
}

TEST_CASE("PTX output lacks no function but the driver's own") {
  CHECK(contains(refused(90, {kernel()}, as_ptx).log(), "'op'"));
  CHECK(contains(linked(90, {kernel(), op_source("printf(\"%d\", x)")}, as_ptx)->bytes, "vprintf"));
}

TEST_CASE("the cache tells requests apart by every part") {
  jit::input op = op_source("VALUE");
  op.flags = {"-DVALUE=1234"};
  const result first = linked(90, {kernel(), op}, as_ptx);
  CHECK(linked(90, {kernel(), op}, as_ptx) == first);
  CHECK(linked(90, {kernel(), op}) != first);
  CHECK(linked(80, {kernel(), op}, as_ptx) != first);
  CHECK(linked(90, {kernel(), op}, {jit::output::ptx, {"-lineinfo"}}) != first);
  jit::input other = op;
  other.flags = {"-DVALUE=4321"};
  CHECK(contains(linked(90, {kernel(), other}, as_ptx)->bytes, "4321"));

  jit::clear_cache();
  CHECK(linked(90, {kernel(), op}, as_ptx) != first);
  CHECK(contains(first->bytes, "1234"));
}

TEST_CASE("a change in a file that a source includes gives the new code") {
  std::filesystem::remove_all("headers");
  write("headers/inner/outer.h", "#pragma once\n#include \"../inner/outer.h\"\n#include \"../value.h\"\n");
  const struct {
    const char* name;
    std::string text;
    std::vector<std::string> flags;
    bool is_followed = true;
  } ways[] = {
      {"set.cu", "#include <value.h>", {"-Iheaders"}},
      {"set.cu", "#include <value.h>", {"-I", "headers"}},
      {"set.cu", "#include <value.h>", {"-I headers"}},
      {"set.cu", "#include <outer.h>", {"--include-path=headers/inner"}},
      {"set.cu", "/* a\r\n*/ #\t/* b */ include \\\r\n\"headers/value.h\"\r", {}},
      {"headers/set.cu", "#include \"value.h\"", {}},
      {"set.cu", "", {"--pre-include=headers/value.h"}},
      {"set.cu", "", {"-include", "value.h", "-Iheaders"}},
      {"set.cu", "#include NAME", {"-DNAME=<value.h>", "-Iheaders"}, false},
  };
  for (const auto& way : ways) {
    CAPTURE(&way - ways);
    const jit::input set = jit::source(way.name, way.text + "\n__global__ void k(int* x) { *x = VALUE; }", way.flags);
    CHECK(jit::detail::files_included_by({set}).complete == way.is_followed);
    for (const char* value : {"111111", "222222"}) {
      write("headers/value.h", std::string("#define VALUE ") + value + "\n");
      const result code = linked(90, {set}, as_ptx);
      CHECK(contains(code->bytes, value));
      CHECK(linked(90, {set}, as_ptx) == code);
    }
  }

  const std::string text = "#include <value.h>\n__global__ void k(int* x) { *x = VALUE; }";
  const jit::input set = jit::source("set.cu", text, {"-Iheaders/ahead", "-Iheaders"});
  CHECK(contains(linked(90, {set}, as_ptx)->bytes, "222222"));
  write("headers/ahead/value.h",
        "#if __has_include(<later.h>)\n#define VALUE 444444\n#else\n#define VALUE 333333\n#endif");
  CHECK(contains(linked(90, {set}, as_ptx)->bytes, "333333"));
  write("headers/later.h", "");
  CHECK(contains(linked(90, {set}, as_ptx)->bytes, "444444"));
  std::filesystem::remove_all("headers");
  CHECK(refused(90, {set}, as_ptx).code() == cudaErrorInvalidSource);

  CHECK(jit::detail::files_included_by({row_sum()}).complete);
}

TEST_CASE("threads that make one request get one result") {
  std::vector<result> results(4);
  std::vector<std::thread> threads;
  threads.reserve(results.size());
  for (result& each : results) {
    threads.emplace_back([&each] { static_cast<void>(jit::link(sm{89}, {kernel(), op_source("x * 5")}, each)); });
  }
  for (std::thread& thread : threads) thread.join();
  REQUIRE(results[0] != nullptr);
  CHECK(std::count(results.begin(), results.end(), results[0]) == 4);
}

// CTest runs these where the library of that name cannot be loaded.
TEST_CASE("without libnvJitLink" * doctest::skip()) {
  CHECK(contains(refused(90, {op_ptx("sm_80")}).message(), "cannot load libnvJitLink"));
}

TEST_CASE("without libnvrtc" * doctest::skip()) {
  CHECK(contains(refused(90, {op_source("x")}).message(), "cannot load libnvrtc"));
  CHECK(described(linked(90, {op_lto_ir("op_80.ltoir")})) == "cubin sm_90a");
}
