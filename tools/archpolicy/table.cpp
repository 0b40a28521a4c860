#include "commands.hpp"
#include "terminal.hpp"

namespace inspector {

namespace {

using archpolicy::limits;

struct column {
  const char* top;
  const char* bottom;
  int limits::*field;
};

constexpr column columns[] = {
    {"threads", "/SM", &limits::max_threads_per_sm},
    {"blocks", "/SM", &limits::max_blocks_per_sm},
    {"shared", "/SM", &limits::smem_per_sm},
    {"shared", "/block", &limits::smem_per_block_optin},
    {"reserved", "/block", &limits::reserved_smem_per_block},
    {"registers", "/SM", &limits::regs_per_sm},
    {"registers", "/block", &limits::regs_per_block},
    {"registers", "/thread", &limits::max_regs_per_thread},
};

void print_limits() {
  std::vector<std::vector<std::string>> rows{{""}, {"SM"}};
  for (const column& each : columns) {
    rows[0].emplace_back(each.top);
    rows[1].emplace_back(each.bottom);
  }
  for (int i = 0; i < archpolicy::known_sm_count; ++i) {
    const archpolicy::sm gpu = archpolicy::known_sm(i);
    rows.push_back({to_string(gpu)});
    for (const column& each : columns) rows.back().push_back(std::to_string(archpolicy::limits_of(gpu).*each.field));
  }
  print_line("Limits (shared memory in bytes)");
  print_columns(rows, std::string(rows[0].size(), 'r'));
}

// For each SM, the least suffix that has the feature.
std::string targets_with(archpolicy::feature feature) {
  using archpolicy::suffix;
  std::string text;
  for (int i = 0; i < archpolicy::known_sm_count; ++i) {
    for (const suffix each : {suffix::none, suffix::f, suffix::a}) {
      const archpolicy::target candidate{archpolicy::known_sm(i), each};
      if (!candidate.known() || !candidate.has(feature)) continue;
      text.append(text.empty() ? "" : " ").append(candidate.name().c_str() + 3);
      break;
    }
  }
  return text;
}

}  // namespace

void print_table() {
  print_limits();
  std::vector<std::vector<std::string>> rows;
  for (int i = 0; i < archpolicy::feature_count; ++i) {
    const auto feature = static_cast<archpolicy::feature>(i);
    rows.push_back({archpolicy::name_of(feature), targets_with(feature)});
  }
  print_line("\nFeatures (an f target has what its plain target has, and an a target what both have)");
  print_columns(rows, "ll");
}

}  // namespace inspector
