#include "judge.hpp"

#include <algorithm>
#include <utility>

#include "code.hpp"

namespace inspector {

namespace {

using archpolicy::jit_mode;
using archpolicy::load_outcome;
using archpolicy::sm;

// An image that defines nothing is a few KiB. A larger one is taken to hold code, and is not unpacked to find out.
constexpr std::uint64_t max_bytes_of_an_empty_image = 8 << 10;
constexpr std::uint64_t max_unpacked_bytes = std::uint64_t{32} << 30;
constexpr sm future_gpu{256};

std::vector<sm> known_gpus() {
  std::vector<sm> gpus(archpolicy::known_sm_count);
  for (int i = 0; i < archpolicy::known_sm_count; ++i) gpus[i] = archpolicy::known_sm(i);
  return gpus;
}

// NVIDIA promises that a cubin runs within its major version. The model also lets sm_101's run on 11.0, as nvlink does.
bool is_unconfirmed(const image& entry, sm gpu) {
  return entry.kind == image_kind::cubin && entry.marked.sm.number / 10 != gpu.number / 10;
}

// The model's choice, with `index` among all the container's images.
archpolicy::load_result pick(const container& from, sm gpu, jit_mode jit, bool confirmed_only = false) {
  std::vector<archpolicy::image> loadable;
  std::vector<int> indices;
  for (std::size_t i = 0; i < from.images.size(); ++i) {
    const image& entry = from.images[i];
    if (entry.kind != image_kind::cubin && entry.kind != image_kind::ptx) continue;
    if (confirmed_only && is_unconfirmed(entry, gpu)) continue;
    loadable.push_back(entry.kind == image_kind::ptx ? archpolicy::ptx(entry.marked) : archpolicy::cubin(entry.marked));
    indices.push_back(static_cast<int>(i));
  }
  auto result = archpolicy::image_for(gpu, loadable.data(), static_cast<int>(loadable.size()), jit);
  if (result.index >= 0) result.index = indices[result.index];
  return result;
}

std::string image_name(image_kind kind, archpolicy::target marked) {
  return std::string(name_of(kind)) + " " + (marked.name().c_str() + 3);
}

std::string image_name(const image& entry) { return image_name(entry.kind, entry.marked); }

version driver_for(const image& entry, version toolkit) {
  const version code =
      entry.kind == image_kind::ptx ? first_driver_for_ptx(entry.format) : first_driver_for_cubin(toolkit);
  return entry.compression == codec::zstd ? std::max(code, first_driver_for_zstd()) : code;
}

class library_judge {
 public:
  library_judge(const file& from, const query& asked, library_report& report)
      : from_(from), asked_(asked), report_(report), containers_(report.containers) {}

  void run() {
    for (judged_container& each : containers_) examine(each);
    settle_device_links();
    if (std::none_of(containers_.begin(), containers_.end(), [](const auto& each) { return each.judged; })) return;
    for (const sm gpu : asked_.gpus.empty() ? known_gpus() : asked_.gpus) report_.gpus.push_back(judge_gpu(gpu));
  }

 private:
  code read(const image& entry) {
    check_limit("the size of the images unpacked", unpacked_bytes_ += entry.unpacked_bytes, max_unpacked_bytes);
    return read_code(from_, entry);
  }

  static const image* smallest(const container& of, std::optional<image_kind> kind = {}) {
    const image* best = nullptr;
    for (const image& entry : of.images) {
      if (!entry.readable || entry.kind != kind.value_or(entry.kind)) continue;
      if (best == nullptr || entry.unpacked_bytes < best->unpacked_bytes) best = &entry;
    }
    return best;
  }

  // nvcc's link step adds an empty container for its default target, which stops nothing from running.
  bool is_empty(const container& each) {
    const auto small = [](const image& entry) {
      return entry.readable && entry.unpacked_bytes <= max_bytes_of_an_empty_image;
    };
    const auto holds_code = [&](const image& entry) { return read(entry).defines_anything; };
    return std::all_of(each.images.begin(), each.images.end(), small) &&
           std::none_of(each.images.begin(), each.images.end(), holds_code);
  }

  void examine(judged_container& each) {
    for (const image& entry : each.images) {
      if (asked_.verify && entry.readable) read(entry);
    }
    each.judged = !is_empty(each);

    // Only a cubin itself names its toolkit. Once one needs the newest major version, which the driver in question
    // meets, the others need not be unpacked.
    const bool settled = !(report_.driver_for_cubins < newest_major_release()) &&
                         !(asked_.driver && asked_.driver < report_.driver_for_cubins);
    if (const image* cubin = smallest(each, image_kind::cubin); cubin != nullptr && each.judged) {
      each.toolkit = settled ? report_.driver_for_cubins : read(*cubin).toolkit;
    }
    for (const image& entry : each.images) {
      if (!each.judged || (entry.kind != image_kind::cubin && entry.kind != image_kind::ptx)) continue;
      version& needed = entry.kind == image_kind::ptx ? report_.driver_for_ptx : report_.driver_for_cubins;
      needed = std::max(needed, driver_for(entry, each.toolkit));
    }
    mark_used(each);
  }

  static void mark_used(judged_container& each) {
    each.used.assign(each.images.size(), false);
    if (smallest(each, image_kind::ptx) == nullptr) return;
    std::vector<sm> gpus = known_gpus();
    gpus.push_back(future_gpu);
    for (const image& entry : each.images) {
      if (std::count(gpus.begin(), gpus.end(), entry.marked.sm) == 0) gpus.push_back(entry.marked.sm);
    }
    for (const sm gpu : gpus) {
      if (const auto picked = pick(each, gpu, jit_mode::allowed)) each.used[picked.index] = true;
    }
  }

  // Where a device link gave nothing for a GPU, the driver links the relocatable containers itself.
  void settle_device_links() {
    const auto is_link = [](const container& each) { return each.role == container_role::linked; };
    if (std::none_of(containers_.begin(), containers_.end(), is_link)) return;
    for (judged_container& each : containers_) {
      if (each.role == container_role::relocatable && std::exchange(each.judged, false)) link_inputs_.push_back(&each);
    }
    if (link_inputs_.empty()) return;
    if (std::any_of(containers_.begin(), containers_.end(),
                    [&](const auto& each) { return is_link(each) && each.judged; })) {
      return;
    }
    empty_link_ = &*std::find_if(containers_.begin(), containers_.end(), is_link);
    empty_link_->judged = true;
  }

  verdict judge_container(const judged_container& each, sm gpu) const {
    verdict result;
    const archpolicy::load_result picked = pick(each, gpu, asked_.jit, asked_.is_gate);
    if (picked.outcome == load_outcome::no_image) {
      result.why = asked_.jit == jit_mode::forced ? "no PTX for this GPU" : "no image for this GPU";
      if (const auto doubtful = pick(each, gpu, asked_.jit)) {
        result.why = image_name(each.images[doubtful.index]) + " is unconfirmed on this GPU";
      }
      return result;
    }
    const image& entry = each.images[picked.index];
    result.image = picked.index;
    result.driver = driver_for(entry, each.toolkit);
    if (picked.outcome == load_outcome::jit_disabled) {
      result.why = "needs JIT of " + image_name(entry);
    } else if (asked_.driver && asked_.driver < result.driver) {
      result.why = image_name(entry) + (entry.compression == codec::zstd ? " (zstd)" : "") + " needs driver " +
                   driver_name(result.driver);
    } else {
      result.result = picked.outcome == load_outcome::native ? outcome::native : outcome::jit;
      result.unconfirmed = is_unconfirmed(entry, gpu);
    }
    return result;
  }

  verdict judge_link_by_driver(sm gpu) const {
    verdict result;
    for (const judged_container* input : link_inputs_) {
      verdict next = judge_container(*input, gpu);
      next.image = -1;
      if (next.result == outcome::fails) return next;
      result.driver = std::max(result.driver, next.driver);
      result.unconfirmed = result.unconfirmed || next.unconfirmed;
    }
    if (asked_.jit == jit_mode::disabled) {
      result.why = "needs the driver to link its relocatable code";
    } else {
      result.result = outcome::jit;
    }
    return result;
  }

  std::string why_driver_cannot_run(sm gpu) const {
    const version first = first_driver_for_gpu(gpu);
    const version last = last_driver_for_gpu(gpu);
    if (asked_.driver && asked_.driver < first) return "this GPU needs driver " + driver_name(first);
    if (last && last < asked_.driver) return "the last driver for this GPU is " + driver_name(last);
    return "";
  }

  void name_kernels(judged_container& each) {
    if (each.kernels) return;
    std::vector<const container*> holders{&each};
    if (&each == empty_link_) holders.assign(link_inputs_.begin(), link_inputs_.end());
    for (const container* holder : holders) {
      const image* entry = smallest(*holder);
      if (entry == nullptr) continue;
      if (!each.kernels) each.kernels.emplace();
      for (const std::string& kernel : read(*entry).kernels) each.kernels->push_back(kernel);
    }
  }

  // A chip that has two numbers is named by either, and its driver knows it by the one that the code is built under.
  sm as_built(sm named) const {
    sm gpu = named;
    for (const container& each : containers_) {
      for (const image& entry : each.images) {
        if (entry.marked.sm == named) return named;
        if (archpolicy::detail::same_chip(named, entry.marked.sm)) gpu = entry.marked.sm;
      }
    }
    return gpu;
  }

  // A device link keeps no PTX, which stays with its inputs.
  bool meets(const judged_container& each, const demand& wanted, sm gpu) const {
    const auto holds = [&](const container* holder) {
      const archpolicy::load_result picked = pick(*holder, gpu, asked_.jit);
      return asked_.demands.is_met(wanted, *holder, picked ? &holder->images[picked.index] : nullptr);
    };
    const bool may_link = each.role == container_role::linked && !link_inputs_.empty() &&
                          (wanted.kind == image_kind::ptx || !pick(each, gpu, asked_.jit));
    return holds(&each) || (may_link && std::all_of(link_inputs_.begin(), link_inputs_.end(), holds));
  }

  // Fails each container that lacks an image which the list asks for. Returns whether some container runs and each
  // image is in one that does: a library may build each of its files for another part of the list.
  bool apply_demands(gpu_report& report, sm gpu) const {
    std::vector<verdict*> running;
    for (verdict& each : report.verdicts) {
      if (each.result != outcome::fails) running.push_back(&each);
    }
    bool runs_in_part = !running.empty();
    for (const demand& wanted : asked_.demands.all) {
      if (wanted.marked.sm != report.gpu) continue;
      std::size_t lacking = 0;
      for (verdict* each : running) {
        if (meets(containers_[each->container], wanted, gpu)) continue;
        ++lacking;
        each->result = outcome::fails;
        each->why = "no " + image_name(wanted.kind, wanted.marked) + ", which the list asks for";
      }
      runs_in_part = runs_in_part && lacking < running.size();
    }
    return runs_in_part;
  }

  gpu_report judge_gpu(sm named) {
    gpu_report report;
    report.gpu = named;
    const sm gpu = asked_.gpus.empty() ? named : as_built(named);
    const std::string wrong_driver = why_driver_cannot_run(gpu);
    const verdict link_by_driver = judge_link_by_driver(gpu);
    for (std::size_t index = 0; index < containers_.size(); ++index) {
      const judged_container& each = containers_[index];
      if (!each.judged) continue;
      verdict next = &each == empty_link_ ? verdict{} : judge_container(each, gpu);
      if (next.image < 0 && each.role == container_role::linked && !link_inputs_.empty()) next = link_by_driver;
      if (!wrong_driver.empty()) next = {index, outcome::fails, -1, {}, wrong_driver};
      next.container = index;
      report.verdicts.push_back(std::move(next));
    }
    const bool runs_in_part = apply_demands(report, gpu);

    std::size_t failures = 0;
    for (const verdict& next : report.verdicts) {
      if (next.result != outcome::fails) {
        report.oldest_driver = std::max({report.oldest_driver, next.driver, first_driver_for_gpu(gpu)});
      } else if (++failures <= asked_.failures_shown) {
        name_kernels(containers_[next.container]);
      }
      report.unconfirmed = report.unconfirmed || next.unconfirmed;
      report.result = std::max(report.result, next.result);
    }
    report.accepted = failures == 0 || (asked_.allow_partial && runs_in_part);
    return report;
  }

  const file& from_;
  const query& asked_;
  library_report& report_;
  std::vector<judged_container>& containers_;
  std::vector<const judged_container*> link_inputs_;
  judged_container* empty_link_ = nullptr;  // Stands for the inputs when no device link gave any code.
  std::uint64_t unpacked_bytes_ = 0;
};

}  // namespace

const char* name_of(outcome result) {
  constexpr const char* names[] = {"native", "jit", "fails"};
  return names[static_cast<int>(result)];
}

std::size_t gpu_report::count(outcome of) const {
  return std::count_if(verdicts.begin(), verdicts.end(), [of](const verdict& each) { return each.result == of; });
}

library_report judge(const std::string& name, const file& from, std::vector<container> containers, const query& asked) {
  library_report report;
  report.name = name;
  for (container& each : containers) static_cast<container&>(report.containers.emplace_back()) = std::move(each);
  library_judge(from, asked, report).run();
  return report;
}

std::string describe_images(const container& of) {
  std::string text;
  for (const image_kind kind : {image_kind::cubin, image_kind::ptx, image_kind::lto, image_kind::other}) {
    std::string targets;
    for (const image& entry : of.images) {
      if (entry.kind == kind) targets.append(" ").append(entry.marked.name().c_str() + 3);
    }
    if (!targets.empty()) text.append(text.empty() ? "" : ", ").append(name_of(kind)).append(targets);
  }
  return text.empty() ? "no image" : text;
}

}  // namespace inspector
