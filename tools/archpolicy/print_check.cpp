// The gate's answer: a line for each GPU, and then what failed.
#include <algorithm>

#include "commands.hpp"
#include "terminal.hpp"

namespace inspector {

namespace {

constexpr std::size_t most_lines = 20;
constexpr std::size_t least_lines_of_faults = 4;  // However many GPUs there are.
constexpr std::size_t most_kernels = 3;
constexpr std::size_t longest_kernel = 160;

struct fault {
  std::string line;
  std::vector<std::string> kernels;  // Mangled.
};

std::string shortened(const std::string& name) {
  return name.size() <= longest_kernel ? name : name.substr(0, longest_kernel - 3) + "...";
}

// A binary gets one line, in which the first container that fails on the first GPU stands for the others.
void add_fault(const library_report& library, std::vector<fault>& faults) {
  const gpu_report* first_gpu = nullptr;
  std::string gpus;
  bool alike = true;
  for (const gpu_report& gpu : library.gpus) {
    if (gpu.accepted) continue;
    if (first_gpu == nullptr) first_gpu = &gpu;
    gpus += " " + to_string(gpu.gpu);
    const auto same = [](const verdict& a, const verdict& b) { return a.why == b.why; };
    alike = alike && std::equal(gpu.verdicts.begin(), gpu.verdicts.end(), first_gpu->verdicts.begin(), same);
  }
  if (first_gpu == nullptr) return;

  const std::vector<verdict>& verdicts = first_gpu->verdicts;
  const verdict& first = *std::find_if(verdicts.begin(), verdicts.end(),
                                       [](const verdict& each) { return each.result == outcome::fails; });
  const judged_container& failed = library.containers[first.container];
  std::string line = escaped(library.name) + ": fails on" + gpus + (alike ? "" : "; on " + to_string(first_gpu->gpu));
  if (verdicts.size() > 1) {
    line += " in " + std::to_string(first_gpu->count(outcome::fails)) + " of " + counted(verdicts.size(), "container");
  }
  line += ": " + first.why + " (" + (failed.member.empty() ? "" : escaped(failed.member) + " ") + "has " +
          describe_images(failed) + ")";
  faults.push_back({line, failed.kernels.value_or(std::vector<std::string>())});
}

std::vector<fault> faults_of(const inspection& result) {
  std::vector<fault> faults;
  for (const auto* files : {&result.unreadable, &result.skipped}) {
    for (const unread_file& each : *files) faults.push_back({escaped(each.name + ": not read: " + each.reason), {}});
  }
  for (const std::string& path : result.without_code) {
    const auto is_within = [&](const unread_file& each) { return starts_with(each.name + "/", path + "/"); };
    if (std::any_of(result.unreadable.begin(), result.unreadable.end(), is_within)) continue;
    faults.push_back({escaped(path) + ": no device code found", {}});
  }
  for (const library_report& library : result.libraries) add_fault(library, faults);
  return faults;
}

// Every fault gets its line before any gets its kernels, which share the lines that are left.
void print_faults(const std::vector<fault>& faults, std::size_t lines) {
  const std::size_t shown = faults.size() <= lines ? faults.size() : lines - 1;
  std::size_t spare = lines - std::min(lines, faults.size());
  const std::size_t share = std::clamp<std::size_t>(spare / std::max<std::size_t>(shown, 1), 1, most_kernels);
  for (std::size_t i = 0; i < shown; ++i) {
    print_line(faults[i].line);
    const std::vector<std::string>& kernels = faults[i].kernels;
    const std::size_t named = std::min({share, spare, kernels.size()});
    spare -= named;
    for (std::size_t k = 0; k < named; ++k) {
      const std::size_t rest = k + 1 == named ? kernels.size() - named : 0;
      print_line("  " + escaped(shortened(demangled(kernels[k]))) +
                 (rest > 0 ? " and " + counted(rest, "more kernel") : ""));
    }
  }
  if (shown < faults.size()) print_line("and " + std::to_string(faults.size() - shown) + " more, which --json lists");
}

}  // namespace

void print_check(const inspection& result, const query& asked) {
  const std::vector<gpu_total> totals = total_gpus(result, "");
  for (std::size_t i = 0; i < asked.gpus.size(); ++i) {
    print_line("GPU " + gpu_name(asked.gpus[i]) + ": " + (totals.empty() ? "no device code" : describe(totals[i])));
  }
  print_faults(faults_of(result), most_lines - std::min(asked.gpus.size(), most_lines - least_lines_of_faults));
}

}  // namespace inspector
