// A GPU's name as nvidia-smi prints it or a person shortens it: one model, among words that tell nothing of the chip.
#pragma once

#include <optional>

#include "releases.hpp"
#include "words.hpp"

namespace inspector {

struct named_gpu {
  std::optional<archpolicy::sm> gpu;  ///< Nothing for the words ahead of another kind of entry, as in "NVIDIA Ampere".
  std::size_t end;                    ///< The first word past the name.
};

/// Reads the name that starts at the word `start`. It ends at the next name, or at a word for which `is_entry` holds.
/// Throws std::invalid_argument, which quotes the whole name, if it has no known model or fits several.
named_gpu read_gpu_name(const std::vector<word>& words, std::size_t start, bool (*is_entry)(const word&));

}  // namespace inspector
