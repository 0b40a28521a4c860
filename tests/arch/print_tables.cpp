// Prints the part of docs/tables.md that comes from the table.
#include <archpolicy/arch.hpp>

#include <algorithm>
#include <cstdio>
#include <string>
#include <utility>
#include <vector>

namespace {

using archpolicy::suffix;
using archpolicy::target;

std::vector<target> known_targets() {
  std::vector<target> all;
  for (int row = 0; row < archpolicy::known_sm_count; ++row) {
    for (const suffix each : {suffix::none, suffix::f, suffix::a}) {
      if (const target t{archpolicy::known_sm(row), each}; t.known()) all.push_back(t);
    }
  }
  return all;
}

std::string short_name(target t) { return t.name().c_str() + std::string("sm_").size(); }

// The test that stands for the feature in code with macros, or else the list of its targets.
std::string condition_of(archpolicy::feature f) {
  const std::vector<target> all = known_targets();
  std::size_t tail = all.size();
  while (tail > 0 && all[tail - 1].has(f)) --tail;
  if (tail < all.size() && all[tail].suffix == suffix::none) {
    return "`__CUDA_ARCH__ >= " + std::to_string(all[tail].sm.number * 10) + "`";
  }
  std::string list;
  for (const target t : all) {
    if (t.has(f)) list += (list.empty() ? "" : ", ") + short_name(t);
  }
  return list;
}

void print_limits() {
  std::puts("## Limits\n");
  std::puts(
      "| SM | Suffixes | Threads/SM | Blocks/SM | Shared/SM | Shared/block | Reserved/block | Registers/block "
      "| Its cubins also run on |\n|---|---|---|---|---|---|---|---|---|");
  for (int row = 0; row < archpolicy::known_sm_count; ++row) {
    const archpolicy::sm gpu = archpolicy::known_sm(row);
    const archpolicy::limits l = limits_of(gpu);
    std::string others;
    for (int later = row + 1; later < archpolicy::known_sm_count; ++later) {
      const archpolicy::sm other = archpolicy::known_sm(later);
      if (can_load(other, cubin(target{gpu}))) others += " " + std::to_string(other.number);
    }
    std::printf("| %d |%s%s | %d | %d | %d | %d | %d | %d |%s |\n", gpu.number,
                target{gpu, suffix::f}.known() ? " f" : "", target{gpu, suffix::a}.known() ? " a" : "",
                l.max_threads_per_sm, l.max_blocks_per_sm, l.smem_per_sm, l.smem_per_block_optin,
                l.reserved_smem_per_block, l.regs_per_block, others.c_str());
  }
}

void print_features() {
  std::vector<std::pair<std::string, std::string>> rows;
  for (int i = 0; i < archpolicy::feature_count; ++i) {
    const auto f = static_cast<archpolicy::feature>(i);
    const std::string condition = condition_of(f);
    const std::string name = std::string("`") + name_of(f) + "`";
    const auto row = std::find_if(rows.begin(), rows.end(), [&](const auto& each) { return each.first == condition; });
    if (row == rows.end()) {
      rows.emplace_back(condition, name);
    } else {
      row->second += ", " + name;
    }
  }
  std::puts("\n## Features\n\n| Targets | Features that only they have |\n|---|---|");
  for (const auto& [condition, names] : rows) std::printf("| %s | %s |\n", condition.c_str(), names.c_str());
}

}  // namespace

int main() {
  print_limits();
  print_features();
}
