// From inputs to an image for a GPU. No GPU or driver is needed for this step.
#pragma once

#include <archpolicy/jit/cache.hpp>
#include <archpolicy/jit/includes.hpp>
#include <archpolicy/jit/libraries.hpp>
#include <archpolicy/jit/targets.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace jit {

enum class output {
  best,   ///< A cubin, or PTX where the linker can make no cubin that the GPU loads.
  cubin,  ///< Never PTX.
  ptx,    ///< The fallback, on any GPU.
};

struct options {
  jit::output output = jit::output::best;
  std::vector<std::string> link_flags;  ///< nvJitLink's, such as "-lineinfo".
};

/// A cubin or PTX, with its kind and target.
struct binary {
  archpolicy::image image{};
  std::string bytes;
};

namespace detail {

using link_cache = cache<std::vector<std::string>, binary>;

inline std::vector<std::string> key_of(sm gpu, const std::vector<input>& inputs, const options& how,
                                       const included_files& files) {
  std::vector<std::string> key{std::to_string(gpu.number)};
  const auto add = [&key](auto kind, const std::vector<std::string>& flags) {
    key.push_back(std::to_string(static_cast<int>(kind)) + " " + std::to_string(flags.size()));
    key.insert(key.end(), flags.begin(), flags.end());
  };
  add(how.output, how.link_flags);
  add(files.complete, files.marks);
  for (const input& each : inputs) {
    add(each.kind, each.flags);
    key.push_back(each.name);
    key.push_back(each.bytes);
  }
  return key;
}

inline status check_flags(const std::vector<std::string>& flags) {
  for (const std::string& flag : flags) {
    const std::string name = flag.substr(0, flag.find_first_of("= "));
    if (name == "-arch" || name == "--gpu-architecture" || name == "-ptx") {
      return failure(cudaErrorInvalidValue, "leave out '" + flag + "': the link picks target and output itself");
    }
  }
  return {};
}

class link_job {
 public:
  link_job(sm gpu, const std::vector<input>& inputs, const options& how)
      : gpu_(gpu), inputs_(inputs), how_(how), variants_(inputs.size()) {}

  status run(binary& result) {
    if (status checked = check_inputs(); !checked.ok()) return checked;
    if (!open<nvjitlink>().opened.ok()) return open<nvjitlink>().opened;
    if (count(input_kind::source) > 0 && !open<nvrtc>().opened.ok()) return open<nvrtc>().opened;

    std::vector<image> candidates;
    if (how_.output != output::ptx) add_candidates(gpu_, image_kind::cubin, candidates);
    const bool has_ptx = count(input_kind::ptx) > 0;
    if (how_.output != output::cubin && !has_ptx) add_candidates(gpu_, image_kind::ptx, candidates);
    for (const image& candidate : candidates) {
      if (can_build(candidate.code)) return build(candidate, result);
    }

    const std::string gpu = target{gpu_}.name().c_str();
    if (how_.output == output::cubin || !has_ptx) {
      return failure(cudaErrorNoKernelImageForDevice,
                     "this nvJitLink has no target that takes these inputs and that an " + gpu + " GPU loads");
    }
    if (inputs_.size() > 1) {
      return failure(cudaErrorNotSupported, "an " + gpu + " GPU would get PTX, which nvJitLink makes from LTO-IR and " +
                                                "source only: give those in place of the PTX input");
    }
    result = {archpolicy::ptx(variants_[0][0].built_for), std::string(variants_[0][0].bytes)};
    return {};
  }

 private:
  std::size_t count(input_kind kind) const {
    return std::count_if(inputs_.begin(), inputs_.end(), [kind](const input& each) { return each.kind == kind; });
  }

  status check_inputs() {
    if (inputs_.empty()) return failure(cudaErrorInvalidValue, "there is nothing to link");
    status checked = check_flags(how_.link_flags);
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      if (checked.ok()) checked = check_flags(inputs_[i].flags);
      if (checked.ok()) checked = read_variants(inputs_[i], gpu_, variants_[i]);
    }
    return checked;
  }

  bool can_build(target code) const {
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      const bool is_source = inputs_[i].kind == input_kind::source;
      if (is_source ? !compiler_knows(code) : variant_for(variants_[i], code) == nullptr) return false;
    }
    return linker_knows(code);
  }

  status build(const image& output, binary& result) const {
    std::vector<std::string> flags = how_.link_flags;
    if (count(input_kind::ptx) < inputs_.size()) flags.emplace_back("-lto");
    linker link(output, flags);
    const std::string target_name = output.code.name().c_str();
    std::string log;
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      const input& next = inputs_[i];
      const variant* chosen = variant_for(variants_[i], output.code);
      if (next.kind == input_kind::source) {
        const std::string compiled = compile(next, output.code, log);
        if (compiled.empty()) {
          return failure(cudaErrorInvalidSource, "'" + next.name + "' does not compile for " + target_name, log);
        }
        link.add(NVJITLINK_INPUT_LTOIR, compiled, next.name);
      } else if (next.kind == input_kind::ptx) {
        link.add(NVJITLINK_INPUT_PTX, std::string(chosen->bytes), next.name);
      } else if (field<std::uint32_t>(next.bytes, 0) == fatbin_magic) {
        link.add(NVJITLINK_INPUT_FATBIN, fatbin_with(next.bytes, chosen->bytes), next.name);
      } else {
        link.add(NVJITLINK_INPUT_LTOIR, next.bytes, next.name);
      }
    }

    result = {output, link.finish()};
    std::string link_log = link.log();
    if (output.kind == image_kind::ptx && result.bytes.find(".extern .func") != std::string::npos) {
      // PTX is not checked for undefined functions, and only an assembler knows which ones the driver supplies.
      linker trial(cubin(output.code), {});
      trial.add(NVJITLINK_INPUT_PTX, result.bytes, "the linked PTX");
      if (trial.finish().empty()) result.bytes.clear();
      link_log += trial.log();
    }
    if (!result.bytes.empty()) return {archpolicy::status(), log + link_log};
    return {failure(cudaErrorInvalidKernelImage, "the link for " + target_name + " failed", link_log), log + link_log};
  }

  sm gpu_;
  const std::vector<input>& inputs_;
  const options& how_;
  std::vector<std::vector<variant>> variants_;
};

}  // namespace detail

/// Links for the most capable target that the GPU loads, the inputs allow and the linker knows. An input that the GPU
/// cannot run is refused first. The same request gives the same `result` again, from any thread, until a file that a
/// source includes changes.
[[nodiscard]] inline status link(sm gpu, const std::vector<input>& inputs, std::shared_ptr<const binary>& result,
                                 const options& how = {}) {
  result.reset();
  const detail::included_files files = detail::files_included_by(inputs);
  const auto make = [&](std::vector<std::string>& key, binary& fresh) {
    status linked = detail::link_job(gpu, inputs, how).run(fresh);
    // If the key may not tell what NVRTC read, the code joins it. No request finds such an entry without linking, and
    // equal code is still kept and loaded only once.
    if (!files.complete || detail::files_included_by(inputs).marks != files.marks) key.push_back(fresh.bytes);
    return linked;
  };
  return detail::link_cache::instance().find(detail::key_of(gpu, inputs, how, files), result, make);
}

}  // namespace jit
ARCHPOLICY_DETAIL_END_NAMESPACE
