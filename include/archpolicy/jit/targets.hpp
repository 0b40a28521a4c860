// What an input was built for, and which targets a link for a GPU may use. nvJitLink cannot be left to judge: it
// links sm_90a LTO-IR for sm_100a without a word.
#pragma once

#include <archpolicy/arch.hpp>
#include <archpolicy/jit/input.hpp>
#include <archpolicy/jit/status.hpp>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string_view>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace jit::detail {

// An input's code for one target. A fatbin may hold several; source has none until it is compiled.
struct variant {
  target built_for;
  std::string_view bytes;
};

// A little-endian field, or 0 past the end.
template <class T>
T field(std::string_view bytes, std::size_t at) {
  T value = 0;
  if (at <= bytes.size() && sizeof(T) <= bytes.size() - at) std::memcpy(&value, bytes.data() + at, sizeof(T));
  return value;
}

inline constexpr std::uint32_t lto_ir_magic = 0x7F4E43ED;
inline constexpr std::uint32_t fatbin_magic = 0xBA55ED50;
inline constexpr std::size_t fatbin_header_bytes = 16;

// The header points to pairs of tag and value. It records an `a` suffix but not an `f`.
inline std::vector<variant> lto_ir_variants(std::string_view bytes) {
  constexpr int end_tag = 0, arch_tag = 1, specific_tag = 0x20;
  target built_for{};
  for (std::size_t at = field<std::uint16_t>(bytes, 12); field<std::uint16_t>(bytes, at) != end_tag; at += 4) {
    const int tag = field<std::uint16_t>(bytes, at);
    const int value = field<std::uint16_t>(bytes, at + 2);
    if (tag == arch_tag) built_for.sm.number = value / 10;
    if (tag == specific_tag && value != 0) built_for.suffix = suffix::a;
  }
  if (built_for.sm.number == 0) return {};
  return {{built_for, bytes}};
}

// The LTO-IR entries, each with its header.
inline std::vector<variant> fatbin_variants(std::string_view bytes) {
  constexpr std::uint16_t lto_kind = 8;
  constexpr std::uint64_t flag_a = 0x100000, flag_f = 0x200000, min_header = 64;
  const auto size = field<std::uint64_t>(bytes, 8);
  if (bytes.size() < fatbin_header_bytes || size > bytes.size() - fatbin_header_bytes) return {};

  std::vector<variant> variants;
  for (std::string_view rest = bytes.substr(fatbin_header_bytes, size); !rest.empty();) {
    const std::uint64_t header = field<std::uint32_t>(rest, 4);
    const auto payload = field<std::uint64_t>(rest, 8);
    if (header < min_header || header > rest.size() || payload > rest.size() - header) return {};
    const auto flags = field<std::uint64_t>(rest, 40);
    const suffix mark = (flags & flag_a) != 0 ? suffix::a : (flags & flag_f) != 0 ? suffix::f : suffix::none;
    if (field<std::uint16_t>(rest, 0) == lto_kind) {
      variants.push_back({{sm{field<std::uint16_t>(rest, 28)}, mark}, rest.substr(0, header + payload)});
    }
    rest.remove_prefix(header + payload);
  }
  return variants;
}

// A fatbin of one entry, so that the linker has no choice to make.
inline std::string fatbin_with(std::string_view fatbin, std::string_view entry) {
  const std::uint64_t size = entry.size();
  std::string result(fatbin.substr(0, fatbin_header_bytes));
  std::memcpy(&result[8], &size, sizeof(size));
  return result.append(entry);
}

inline std::vector<variant> ptx_variants(std::string_view text) {
  constexpr std::string_view directive = ".target";
  text = text.substr(0, text.find('\0'));
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text.compare(at, 2, "//") == 0) {
      at = (std::min)(text.find('\n', at), text.size());
    } else if (text.compare(at, 2, "/*") == 0) {
      at = (std::min)(text.find("*/", at + 2), text.size()) + 1;
    } else if (text.compare(at, directive.size(), directive) == 0) {
      const std::string_view name = text.substr((std::min)(text.find("sm_", at), text.size()), sizeof("sm_100a"));
      const std::string word(name.substr(0, name.find_first_not_of("sm_0123456789af")));
      // Hand-written PTX often names a target from before the table's first.
      const bool is_ancient = word.size() == 5 && word[3] >= '1' && word[3] <= '3';
      const optional_target named = is_ancient ? optional_target({known_sm(0)}) : parse_target(word.c_str());
      if (named) return {{*named, text}};
      break;
    }
  }
  return {};
}

// Whether code built for `code` may be part of a link for `link`.
inline bool fits(target code, target link) { return code.runs_on(link.sm) && code.suffix <= link.suffix; }

// The newest variant that fits, or null.
inline const variant* variant_for(const std::vector<variant>& variants, target link) {
  std::vector<image> images(variants.size(), archpolicy::ptx({sm{link.sm.number + 1}}));
  for (std::size_t i = 0; i < variants.size(); ++i) {
    if (fits(variants[i].built_for, link)) images[i] = archpolicy::ptx(variants[i].built_for);
  }
  const load_result best = image_for(link.sm, images.data(), static_cast<int>(images.size()));
  return best ? &variants[best.index] : nullptr;
}

// Refuses an input that is not what it says, or that the GPU cannot run.
inline status read_variants(const input& given, sm gpu, std::vector<variant>& variants) {
  if (given.kind == input_kind::source) return {};
  if (given.kind == input_kind::ptx) {
    variants = ptx_variants(given.bytes);
    if (variants.empty()) return failure(cudaErrorInvalidPtx, "'" + given.name + "' is not PTX with a valid .target");
  } else {
    const auto magic = field<std::uint32_t>(given.bytes, 0);
    if (magic == lto_ir_magic) variants = lto_ir_variants(given.bytes);
    if (magic == fatbin_magic) variants = fatbin_variants(given.bytes);
    if (variants.empty()) {
      return failure(cudaErrorInvalidKernelImage,
                     "'" + given.name + "' is neither LTO-IR nor a whole fatbin with some");
    }
  }

  std::string names;
  for (const variant& each : variants) {
    if (each.built_for.runs_on(gpu)) return {};
    names.append(names.empty() ? "" : ", ").append(each.built_for.name().c_str());
  }
  return failure(cudaErrorNoKernelImageForDevice, "'" + given.name + "' is built for " + names + ", which an " +
                                                      target{gpu}.name().c_str() + " GPU cannot run");
}

// The images of one kind that the GPU can load, the most capable first.
inline void add_candidates(sm gpu, image_kind kind, std::vector<image>& candidates) {
  for (int index = known_sm_count - (is_known(gpu) ? 1 : 0); index >= 0; --index) {
    for (const suffix each : {suffix::a, suffix::f, suffix::none}) {
      const target code{index == known_sm_count ? gpu : known_sm(index), each};
      const image candidate{kind, code, code};
      if ((code.known() || !is_known(code.sm)) && can_load(gpu, candidate)) candidates.push_back(candidate);
    }
  }
}

}  // namespace jit::detail
ARCHPOLICY_DETAIL_END_NAMESPACE
