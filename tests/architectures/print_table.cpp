// Writes cmake/architectures/table.cmake from the C++ table.
#include <archpolicy/arch.hpp>

#include <cstdio>
#include <string>
#include <vector>

namespace {

using namespace archpolicy;

std::string short_name(target t) { return std::string(t.name().c_str()).substr(3); }

template <class Predicate>
void print_list(const std::string& name, const std::vector<target>& from, Predicate keep) {
  std::printf("set(archpolicy_%s", name.c_str());
  for (const target t : from) {
    if (keep(t)) std::printf(" %s", short_name(t).c_str());
  }
  std::puts(")");
}

}  // namespace

int main() {
  std::vector<target> sms;
  std::vector<target> targets;
  for (int i = 0; i < known_sm_count; ++i) {
    sms.push_back({known_sm(i)});
    for (const suffix s : {suffix::none, suffix::f, suffix::a}) {
      if (const target t{known_sm(i), s}; t.known()) targets.push_back(t);
    }
  }

  std::puts("# Generated from include/archpolicy/arch/table.hpp. Build the target update_cmake_table to renew it.");
  print_list("sms", sms, [](target) { return true; });
  print_list("targets", targets, [](target) { return true; });
  for (int i = 0; i < feature_count; ++i) {
    const auto f = static_cast<feature>(i);
    print_list(std::string("targets_with_") + name_of(f), targets, [f](target t) { return t.has(f); });
  }
  for (const target t : targets) {
    print_list("gpus_of_cubin_" + short_name(t), sms, [t](target gpu) { return can_load(gpu.sm, cubin(t)); });
    print_list("gpus_of_ptx_" + short_name(t), sms, [t](target gpu) { return can_load(gpu.sm, ptx(t)); });
  }
}
