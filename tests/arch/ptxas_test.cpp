// One SM's row of the table against ptxas. TEST_SM names the row and TEST_PTXAS the program.
#include <cmath>
#include <cstdlib>

#include "instructions.hpp"
#include "support/shell.hpp"

namespace {

using archpolicy::suffix;
using archpolicy::target;

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  REQUIRE(value != nullptr);
  return value;
}

target plain() { return {{std::stoi(environment("TEST_SM"))}}; }

test::outcome ptxas(const std::string& arguments) {
  return test::shell(test::quoted(environment("TEST_PTXAS")) + " " + arguments);
}

bool toolkit_has(target t) {
  static const test::outcome help = ptxas("--help");
  REQUIRE(help.exit_code == 0);
  return help.says(std::string("'") + t.name().c_str() + "'");
}

// The rest of ptxas's output after `label`.
std::string after(const test::outcome& run, const std::string& label) {
  INFO(run.output);
  REQUIRE(run.says(label));
  return run.output.substr(run.output.find(label) + label.size());
}

// The newest that this ptxas knows, times ten.
int ptx_version() {
  static const double version =
      std::stod(after(ptxas("-o /dev/null --input-as-string '.version 99.0\n.target sm_75'"), "current version is '"));
  return static_cast<int>(std::lround(version * 10));
}

test::outcome assemble(target t, const std::string& directives, const std::string& body) {
  const std::string name = t.name().c_str();
  const std::string module = ".version " + std::to_string(ptx_version() / 10) + "." +
                             std::to_string(ptx_version() % 10) + "\n.target " + name +
                             "\n.address_size 64\n.visible .entry kernel(.param .b64 address) " + directives + " {\n" +
                             test::registers + "\nld.param.b64 a9, [address]; cvt.u32.u64 r9, a9;\n" + body + "\n}\n";
  return ptxas("-v -o /dev/null -arch " + name + " --input-as-string " + test::quoted(module));
}

std::string bounds(int threads, int blocks) {
  return ".maxntid " + std::to_string(threads) + " .minnctapersm " + std::to_string(blocks);
}

bool accepts_bounds(int threads, int blocks) {
  const test::outcome run = assemble(plain(), bounds(threads, blocks), "ret;");
  INFO(run.output);
  REQUIRE(run.exit_code == 0);
  return !run.says("out of range");
}

// What ptxas gives a kernel that keeps 300 values alive.
int registers_given(int threads, int blocks) {
  std::string loads = ".reg .b32 v<300>;";
  std::string stores;
  for (int i = 0; i < 300; ++i) {
    loads += "ld.volatile.global.b32 v" + std::to_string(i) + ", [a9];";
    stores += "st.volatile.global.b32 [a9], v" + std::to_string(i) + ";";
  }
  return std::stoi(after(assemble(plain(), bounds(threads, blocks), loads + stores), "Used "));
}

void check_features(target t) {
  INFO(std::string(t.name().c_str()));
  std::string granted;
  for (int i = 0; i < archpolicy::feature_count; ++i) {
    const test::instruction& witness = test::instructions[i];
    REQUIRE(witness.feature == static_cast<archpolicy::feature>(i));
    if (witness.since_ptx > ptx_version()) {
      MESSAGE("this ptxas is older than ", std::string(name_of(witness.feature)));
    } else if (t.has(witness.feature)) {
      granted += std::string(witness.text) + "\n";
    } else {
      // The refusal must be for the target, so that a typing mistake cannot pass for one.
      const test::outcome run = assemble(t, "", witness.text);
      INFO(std::string(name_of(witness.feature)), ": ", run.output);
      CHECK(run.exit_code != 0);
      CHECK((run.says("requires .target") || run.says("not supported on .target")));
    }
  }
  const test::outcome run = assemble(t, "", granted);
  INFO(run.output);
  CHECK(run.exit_code == 0);
}

void check_limits() {
  const archpolicy::limits limits = plain().limits();
  CHECK(accepts_bounds(32, limits.max_blocks_per_sm));
  CHECK(!accepts_bounds(32, limits.max_blocks_per_sm + 1));
  CHECK(accepts_bounds(128, limits.max_threads_per_sm / 128));
  CHECK(!accepts_bounds(128, limits.max_threads_per_sm / 128 + 1));

  CHECK(registers_given(32, 1) == limits.max_regs_per_thread);
  CHECK(registers_given(1024, 1) == limits.regs_per_block / 1024);
  CHECK(registers_given(256, 4) == limits.regs_per_sm / 1024);
}

}  // namespace

TEST_CASE("ptxas agrees with the row") {
  if (!toolkit_has(plain())) {
    std::printf("skipped: this toolkit lacks %s\n", plain().name().c_str());
    return;
  }
  check_limits();
  for (const suffix each : {suffix::none, suffix::f, suffix::a}) {
    const target t{plain().sm, each};
    // `f` targets came with PTX 8.8.
    if (each != suffix::f || ptx_version() >= 88) CHECK(t.known() == toolkit_has(t));
    if (toolkit_has(t)) check_features(t);
  }
}

// CTest runs this one by itself, for each SM that has an `a` target.
TEST_CASE("an `a` target may declare the whole opt-in size statically" * doctest::skip()) {
  const target specific{plain().sm, suffix::a};
  if (!toolkit_has(specific) || ptx_version() < 90) {
    std::printf("skipped: this toolkit lacks %s, or is older than CUDA 13\n", specific.name().c_str());
    return;
  }
  const auto fits = [&](int bytes) {
    const std::string body = ".shared .b8 s[" + std::to_string(bytes) + "]; st.volatile.shared.b8 [s], h0;";
    return assemble(specific, "", body).exit_code == 0;
  };
  CHECK(fits(specific.limits().smem_per_block_optin));
  CHECK(!fits(specific.limits().smem_per_block_optin + 1));
}
