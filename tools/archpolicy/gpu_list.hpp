// The GPUs that --gpu names.
#pragma once

#include <vector>

#include "releases.hpp"

namespace inspector {

struct gpu_list {
  std::vector<archpolicy::sm> gpus;   ///< Each once, in the order given.
  std::vector<std::string> mistakes;  ///< A message for each that looks like a CUDA version.
};

/// Adds the GPUs of `text`: compute capabilities, products, generations, or the list or flags that built a binary.
/// Throws std::invalid_argument.
void add_gpus(const std::string& text, gpu_list& list);

}  // namespace inspector
