#include "inspection.hpp"

#include <algorithm>

#include "walk.hpp"

namespace inspector {

namespace {

exit_code status_of(const inspection& result, const query& asked) {
  if (!result.unreadable.empty() || (asked.is_gate && !result.skipped.empty())) return trouble;
  if (asked.is_gate && !result.without_code.empty()) return finding;
  const std::vector<gpu_total> totals = total_gpus(result, "");
  const bool fails = std::any_of(totals.begin(), totals.end(), [](const gpu_total& each) { return each.failing > 0; });
  return fails && !asked.gpus.empty() ? finding : all_well;
}

}  // namespace

inspection inspect_paths(const std::vector<std::string>& paths, selection chosen, const query& asked) {
  inspection result;
  bool found_code = false;
  visitor visit;
  visit.library = [&](const std::string& name, const file& from, std::vector<container> containers) {
    result.libraries.push_back(judge(name, from, std::move(containers), asked));
    found_code = found_code || !result.libraries.back().gpus.empty();
  };
  visit.unreadable = [&](const std::string& name, const std::string& why) { result.unreadable.push_back({name, why}); };
  visit.skipped = [&](const std::string& name, const std::string& why) { result.skipped.push_back({name, why}); };
  visit.package = [&](const std::string& name) { result.packages.push_back(name); };
  for (const std::string& path : paths) {
    found_code = false;
    walk(path, chosen, visit);
    if (!found_code) result.without_code.push_back(path);
  }
  for (const std::string& pattern : chosen.unmatched()) {
    result.unreadable.push_back({pattern, "--include matches no binary in a folder or a package"});
  }
  result.status = status_of(result, asked);
  return result;
}

std::vector<gpu_total> total_gpus(const inspection& result, std::string_view prefix) {
  std::vector<gpu_total> totals;
  for (const library_report& library : result.libraries) {
    if (library.gpus.empty() || !starts_with(library.name, prefix)) continue;
    totals.resize(library.gpus.size());
    for (std::size_t i = 0; i < totals.size(); ++i) {
      const gpu_report& gpu = library.gpus[i];
      gpu_total& total = totals[i];
      total.gpu = gpu.gpu;
      ++total.binaries;
      if (gpu.result == outcome::jit) ++total.jit;
      if (gpu.result == outcome::fails) ++(gpu.accepted ? total.partial : total.failing);
      if (gpu.unconfirmed) ++total.unconfirmed;
    }
  }
  return totals;
}

}  // namespace inspector
