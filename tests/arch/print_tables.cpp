// Prints the part of docs/tables.md that comes from the table.
#include <archpolicy/arch.hpp>

#include <cstdio>
#include <string>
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

std::string targets_with(archpolicy::feature f) {
  const std::vector<target> all = known_targets();
  std::string list;
  std::size_t tail = all.size();
  while (tail > 0 && all[tail - 1].has(f)) --tail;
  if (tail < all.size() && all[tail].suffix == suffix::none) return short_name(all[tail]) + " and every later target";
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
  std::puts("\n## Features\n\n| Feature | Targets |\n|---|---|");
  for (int i = 0; i < archpolicy::feature_count; ++i) {
    const auto f = static_cast<archpolicy::feature>(i);
    std::printf("| `%s` | %s |\n", name_of(f), targets_with(f).c_str());
  }
}

}  // namespace

int main() {
  print_limits();
  print_features();
}
