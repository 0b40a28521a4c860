#include <algorithm>
#include <map>
#include <tuple>

#include "commands.hpp"
#include "terminal.hpp"

namespace inspector {

namespace {

constexpr std::size_t kernels_shown = 8;

std::string counted(std::size_t count, const char* noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

void print_images(const library_report& library) {
  std::vector<std::vector<std::string>> rows{{"image", "target", "count", "bytes", "unpacked", "compression"}};
  std::string unused;
  for (const image_total& total : total_images(library)) {
    std::string codecs;
    for (const std::string& codec : total.codecs) codecs += (codecs.empty() ? "" : ", ") + codec;
    const std::string target = total.marked.name().c_str() + 3;
    rows.push_back({name_of(total.kind), target, std::to_string(total.count), std::to_string(total.stored_bytes),
                    std::to_string(total.unpacked_bytes), codecs});
    if (total.unused > 0) {
      unused += (unused.empty() ? "" : ", ") + target + " (" + counted(total.unused, "image") + ", " +
                counted(total.unused_bytes, "byte") + ")";
    }
  }
  print_columns(rows, "llrrrl");
  if (library.driver_for_cubins)
    print_line("  oldest driver for the cubins: " + driver_name(library.driver_for_cubins));
  if (library.driver_for_ptx) print_line("  oldest driver for the PTX: " + driver_name(library.driver_for_ptx));
  if (!unused.empty()) print_line("  PTX that no GPU would use: " + unused);
}

std::string summary(const library_report& library, const gpu_report& gpu) {
  const std::size_t all = gpu.verdicts.size();
  const std::size_t worst = gpu.count(gpu.result);
  std::string text = gpu.result == outcome::jit ? "JIT" : name_of(gpu.result);
  if (worst < all) text += " for " + std::to_string(worst) + " of " + counted(all, "container");
  if (all == 1 && gpu.result != outcome::fails) {
    const verdict& only = gpu.verdicts[0];
    if (only.image < 0) return text + ", linked by the driver";
    const image& entry = library.containers[only.container].images[only.image];
    text += std::string(", ") + name_of(entry.kind) + " " + (entry.marked.name().c_str() + 3);
  }
  if (gpu.result == outcome::fails && gpu.accepted) text += " (allowed)";
  return text;
}

void print_failure(const judged_container& failed, const std::string& why) {
  const std::string place = failed.member.empty() ? "" : escaped(failed.member) + ", ";
  print_line("    " + place + "container at byte " + std::to_string(failed.offset) + " (" + describe_images(failed) +
             "): " + why);
  if (!failed.kernels) return;
  const std::vector<std::string>& kernels = *failed.kernels;
  for (std::size_t i = 0; i < std::min(kernels.size(), kernels_shown); ++i) print_line("      " + escaped(kernels[i]));
  if (kernels.size() > kernels_shown) print_line("      and " + counted(kernels.size() - kernels_shown, "more kernel"));
  if (kernels.empty()) print_line("      no kernel, only variables or functions");
}

void print_verdict(const library_report& library, const gpu_report& gpu, const std::string& names, std::size_t shown) {
  print_line("  GPU " + names + ": " + summary(library, gpu));
  std::size_t failures = 0;
  for (const verdict& each : gpu.verdicts) {
    if (each.result == outcome::fails && ++failures <= shown)
      print_failure(library.containers[each.container], each.why);
  }
  if (failures > shown) print_line("    and " + counted(failures - shown, "more container"));
}

bool read_the_same(const library_report& library, const gpu_report& a, const gpu_report& b) {
  const auto same = [](const verdict& x, const verdict& y) { return x.result == y.result && x.why == y.why; };
  return summary(library, a) == summary(library, b) &&
         std::equal(a.verdicts.begin(), a.verdicts.end(), b.verdicts.begin(), same);
}

// GPUs that fare alike share a line.
void print_verdicts(const library_report& library, const query& asked) {
  std::vector<std::pair<const gpu_report*, std::string>> groups;
  for (const gpu_report& gpu : library.gpus) {
    const std::string name = to_string(gpu.gpu) + (archpolicy::is_known(gpu.gpu) ? "" : " (not in the table)");
    const auto group = std::find_if(groups.begin(), groups.end(),
                                    [&](const auto& each) { return read_the_same(library, *each.first, gpu); });
    if (group == groups.end()) {
      groups.emplace_back(&gpu, name);
    } else {
      group->second += " " + name;
    }
  }
  for (const auto& [gpu, names] : groups) {
    print_verdict(library, *gpu, names, asked.failures_shown);
  }
}

}  // namespace

std::vector<image_total> total_images(const library_report& library) {
  std::map<std::tuple<image_kind, int, archpolicy::suffix>, image_total> totals;
  for (const judged_container& each : library.containers) {
    for (std::size_t i = 0; i < each.images.size(); ++i) {
      const image& entry = each.images[i];
      image_total& total = totals[{entry.kind, entry.marked.sm.number, entry.marked.suffix}];
      total.kind = entry.kind;
      total.marked = entry.marked;
      total.count += 1;
      total.stored_bytes += entry.stored_bytes;
      total.unpacked_bytes += entry.unpacked_bytes;
      if (entry.kind == image_kind::ptx && !each.used[i]) {
        total.unused += 1;
        total.unused_bytes += entry.stored_bytes;
      }
      const std::string codec = name_of(entry.compression);
      if (std::count(total.codecs.begin(), total.codecs.end(), codec) == 0) total.codecs.push_back(codec);
    }
  }
  std::vector<image_total> result;
  result.reserve(totals.size());
  for (const auto& total : totals) result.push_back(total.second);
  return result;
}

void print_text(const inspection& result, const query& asked) {
  std::size_t host_only = 0;
  for (const library_report& library : result.libraries) {
    if (library.containers.empty()) {
      ++host_only;
      continue;
    }
    const std::size_t all = library.containers.size();
    const std::size_t judged = library.gpus.empty() ? 0 : library.gpus[0].verdicts.size();
    print_line(escaped(library.name) + ": " + counted(all, "container") +
               (judged < all ? ", " + std::to_string(all - judged) + " empty or already linked" : ""));
    print_images(library);
    print_verdicts(library, asked);
    if (judged == 0) print_line("  no verdict: its fatbin sections hold no code");
  }
  if (host_only == result.libraries.size() && result.unreadable.empty()) {
    print_line("no device code found in " + counted(host_only, "binary file"));
  } else if (host_only > 0) {
    print_line(counted(host_only, "binary file") + " without device code");
  }
}

}  // namespace inspector
