#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "commands.hpp"
#include "terminal.hpp"

namespace inspector {

namespace {

constexpr std::size_t kernels_shown = 8;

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
    if (only.image < 0) return text + ", linked by the driver" + (gpu.unconfirmed ? " (unconfirmed)" : "");
    const image& entry = library.containers[only.container].images[only.image];
    text += std::string(", ") + name_of(entry.kind) + " " + (entry.marked.name().c_str() + 3);
  }
  if (gpu.unconfirmed) text += " (unconfirmed)";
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
    const std::string name = gpu_name(gpu.gpu);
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

void print_library(const library_report& library, const query& asked) {
  const std::size_t all = library.containers.size();
  const std::size_t judged = library.gpus.empty() ? 0 : library.gpus[0].verdicts.size();
  print_line(escaped(library.name) + ": " + counted(all, "container") +
             (judged < all ? ", " + std::to_string(all - judged) + " empty or already linked" : ""));
  print_images(library);
  print_verdicts(library, asked);
  if (judged == 0) print_line("  no verdict: its fatbin sections hold no code");
}

void print_package(const inspection& result, const std::string& name) {
  const std::string prefix = name + "/";
  const auto count_within = [&](const auto& files) {
    return std::count_if(files.begin(), files.end(),
                         [&](const auto& each) { return each.name == name || starts_with(each.name, prefix); });
  };
  const std::vector<gpu_total> totals = total_gpus(result, prefix);
  const auto unread = count_within(result.unreadable) + count_within(result.skipped);
  print_line(escaped(name) + ": " + counted(count_within(result.libraries), "binary") + ", " +
             std::to_string(totals.empty() ? 0 : totals[0].binaries) + " with device code" +
             (unread > 0 ? "; " + counted(unread, "file") + " not read" : ""));

  std::vector<std::pair<std::string, std::string>> groups;  // A verdict, and the GPUs that share it.
  for (const gpu_total& total : totals) {
    const std::string text = describe(total);
    auto group = std::find_if(groups.begin(), groups.end(), [&](const auto& each) { return each.first == text; });
    if (group == groups.end()) group = groups.insert(group, {text, "  GPU"});
    group->second += " " + gpu_name(total.gpu);
  }
  for (auto& [text, gpus] : groups) print_line(gpus.append(": ").append(text));
}

}  // namespace

std::string gpu_name(archpolicy::sm gpu) {
  return to_string(gpu) + (archpolicy::is_known(gpu) ? "" : " (not in the table)");
}

std::string describe(const gpu_total& total) {
  const std::string all = counted(total.binaries, "binary");
  if (total.failing > 0) return "fails in " + std::to_string(total.failing) + " of " + all;
  std::string text = "runs " + all;
  if (total.jit + total.partial == 0) text += " natively";
  if (total.jit > 0) text += ", " + std::to_string(total.jit) + " with JIT";
  if (total.partial > 0) text += ", " + std::to_string(total.partial) + " only in part (allowed)";
  if (total.unconfirmed > 0) text += ", " + std::to_string(total.unconfirmed) + " unconfirmed";
  return text;
}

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
  // The binaries of a package are next to each other, and its summary follows the last.
  const std::set<std::string, std::less<>> packages(result.packages.begin(), result.packages.end());
  const auto package_of = [&](const std::string& name) {
    for (std::size_t end = 0; (end = name.find('/', end + 1)) != std::string::npos;) {
      if (packages.count(std::string_view(name).substr(0, end)) != 0) return name.substr(0, end);
    }
    return std::string();
  };
  std::size_t loose_host_only = 0;  // A package's summary counts its own.
  bool any_containers = false;
  for (auto library = result.libraries.begin(); library != result.libraries.end(); ++library) {
    const std::string package = package_of(library->name);
    if (!library->containers.empty()) {
      print_library(*library, asked);
      any_containers = true;
    } else if (package.empty()) {
      ++loose_host_only;
    }
    const bool is_last = library + 1 == result.libraries.end() || package_of(library[1].name) != package;
    if (!package.empty() && is_last) print_package(result, package);
  }
  if (!any_containers && result.unreadable.empty()) {
    print_line("no device code found in " + counted(result.libraries.size(), "binary file"));
  } else if (loose_host_only > 0) {
    print_line(counted(loose_host_only, "binary file") + " without device code");
  }
}

}  // namespace inspector
