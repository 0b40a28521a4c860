#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "terminal.hpp"

namespace inspector {

namespace {

using json = nlohmann::ordered_json;

json version_or_null(version v) { return v ? json(to_string(v)) : json(); }
std::string short_name(archpolicy::target t) { return t.name().c_str() + 3; }

json container_json(const judged_container& each) {
  constexpr const char* roles[] = {"whole", "relocatable", "linked", "embedded"};
  json result = {{"offset", each.offset}, {"role", roles[static_cast<int>(each.role)]}, {"judged", each.judged}};
  if (!each.member.empty()) result["member"] = each.member;
  if (each.kernels) result["kernels"] = *each.kernels;
  json& images = result["images"] = json::array();
  for (std::size_t i = 0; i < each.images.size(); ++i) {
    const image& entry = each.images[i];
    json& next = images.emplace_back();
    next["kind"] = name_of(entry.kind);
    next["target"] = short_name(entry.marked);
    next["bytes"] = entry.stored_bytes;
    next["unpacked_bytes"] = entry.unpacked_bytes;
    next["compression"] = name_of(entry.compression);
    if (entry.kind != image_kind::ptx) continue;
    next["ptx_version"] = to_string(entry.format);
    next["used"] = static_cast<bool>(each.used[i]);
  }
  return result;
}

json total_json(const image_total& total) {
  return {{"kind", name_of(total.kind)}, {"target", short_name(total.marked)},     {"count", total.count},
          {"bytes", total.stored_bytes}, {"unpacked_bytes", total.unpacked_bytes}, {"unused_bytes", total.unused_bytes},
          {"compression", total.codecs}};
}

json gpu_json(const gpu_report& gpu, const query& asked) {
  json result = {{"gpu", to_string(gpu.gpu)},
                 {"verdict", name_of(gpu.result)},
                 {"accepted", gpu.accepted},
                 {"oldest_driver", version_or_null(gpu.oldest_driver)}};
  if (gpu.unconfirmed) result["unconfirmed"] = true;
  for (const outcome each : {outcome::native, outcome::jit, outcome::fails}) result[name_of(each)] = gpu.count(each);

  json& containers = result["containers"] = json::array();
  for (const verdict& each : gpu.verdicts) {
    if (asked.gpus.empty() && (each.result != outcome::fails || containers.size() == asked.failures_shown)) continue;
    json& next = containers.emplace_back();
    next["container"] = each.container;
    next["verdict"] = name_of(each.result);
    if (each.image >= 0) next["image"] = each.image;
    if (each.unconfirmed) next["unconfirmed"] = true;
    if (each.result == outcome::fails) next["why"] = each.why;
  }
  return result;
}

json library_json(const library_report& library, const query& asked) {
  json result = {{"path", library.name}};
  result["oldest_driver"]["cubin"] = version_or_null(library.driver_for_cubins);
  result["oldest_driver"]["ptx"] = version_or_null(library.driver_for_ptx);
  for (const char* key : {"images", "gpus", "containers"}) result[key] = json::array();
  for (const image_total& total : total_images(library)) result["images"].push_back(total_json(total));
  for (const gpu_report& gpu : library.gpus) result["gpus"].push_back(gpu_json(gpu, asked));
  for (const judged_container& each : library.containers) result["containers"].push_back(container_json(each));
  return result;
}

json unread_json(const std::vector<unread_file>& files) {
  json result = json::array();
  for (const unread_file& each : files) result.push_back({{"path", each.name}, {"reason", each.reason}});
  return result;
}

}  // namespace

void print_json(const inspection& result, const query& asked) {
  json document = {{"exit", static_cast<int>(result.status)}, {"files", json::array()}};
  for (const library_report& library : result.libraries) document["files"].push_back(library_json(library, asked));
  document["errors"] = unread_json(result.unreadable);
  document["skipped"] = unread_json(result.skipped);
  document["no_device_code"] = result.without_code;
  const bool ascii_only = true;
  print_line(document.dump(1, ' ', ascii_only, json::error_handler_t::replace));
}

}  // namespace inspector
