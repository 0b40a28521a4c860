// Fatbins, and what an H200 under driver 580 was seen to run of each. The build makes an object of each list here.
#pragma once

#include <archpolicy/arch.hpp>

#include <sstream>
#include <string>
#include <vector>

namespace test {

struct fatbin_case {
  const char* images;  // "90" is a cubin, "ptx90" is PTX, and "80to90" is compute_80 code in an sm_90 cubin.
  archpolicy::jit_mode jit;
  const char* on_hopper;
};

inline constexpr fatbin_case fatbin_cases[] = {
    {"90", archpolicy::jit_mode::allowed, "sm_90"},
    {"90 90a", archpolicy::jit_mode::allowed, "sm_90a"},
    {"90a 90", archpolicy::jit_mode::allowed, "sm_90a"},
    {"90 ptx90a", archpolicy::jit_mode::allowed, "sm_90"},
    {"ptx90 ptx90a", archpolicy::jit_mode::allowed, "sm_90a"},
    {"ptx90a ptx90", archpolicy::jit_mode::allowed, "sm_90a"},
    {"ptx90 90a", archpolicy::jit_mode::allowed, "sm_90a"},
    {"ptx90 90a", archpolicy::jit_mode::forced, "sm_90"},
    {"80", archpolicy::jit_mode::allowed, "no image"},
    {"80 ptx80", archpolicy::jit_mode::allowed, "sm_80"},
    {"80 ptx80", archpolicy::jit_mode::disabled, "JIT disabled"},
    {"ptx75 ptx86 89", archpolicy::jit_mode::allowed, "sm_86"},
    {"80to90", archpolicy::jit_mode::allowed, "sm_80"},
    {"80to90 ptx90", archpolicy::jit_mode::allowed, "sm_80"},
    {"75to90 86", archpolicy::jit_mode::allowed, "sm_75"},
    {"90to90a", archpolicy::jit_mode::allowed, "sm_90"},
    {"ptx80 90 100", archpolicy::jit_mode::allowed, "sm_90"},
    {"ptx80 90 100", archpolicy::jit_mode::forced, "sm_80"},
    {"ptx89 100f", archpolicy::jit_mode::allowed, "sm_89"},
    {"ptx100 120", archpolicy::jit_mode::allowed, "no image"},
};

// The model's answer, in the words of `on_hopper`.
inline std::string predict(int gpu, const std::string& list, archpolicy::jit_mode jit = archpolicy::jit_mode::allowed) {
  const auto target_of = [](const std::string& name) { return *archpolicy::parse_target(name.c_str()); };
  std::vector<archpolicy::image> images;
  std::istringstream words(list);
  for (std::string word; words >> word;) {
    const std::size_t to = word.find("to");
    if (word.rfind("ptx", 0) == 0) {
      images.push_back(archpolicy::ptx(target_of(word.substr(3))));
    } else if (to != std::string::npos) {
      images.push_back(archpolicy::cubin(target_of(word.substr(0, to)), target_of(word.substr(to + 2))));
    } else {
      images.push_back(archpolicy::cubin(target_of(word)));
    }
  }
  const auto loaded = archpolicy::image_for({gpu}, images.data(), static_cast<int>(images.size()), jit);
  if (loaded) return images[static_cast<std::size_t>(loaded.index)].code.name().c_str();
  return loaded.outcome == archpolicy::load_outcome::no_image ? "no image" : "JIT disabled";
}

}  // namespace test
