// What --gpu asks for.
#pragma once

#include "demands.hpp"

namespace inspector {

struct gpu_list {
  std::vector<archpolicy::sm> gpus;  ///< Each once, in the order given.
  image_demands demands;
  std::vector<std::string> mistakes;  ///< A message for each that looks like a CUDA version.
  std::vector<std::string> notices;   ///< A message for each entry that does less than it seems to.
};

/// Adds the GPUs of `text`: compute capabilities, names, generations, or the list or flags that built a binary.
/// An `f` entry adds the GPUs of its family that `driver` knows, if one is given. Throws std::invalid_argument.
void add_gpus(const std::string& text, version driver, gpu_list& list);

}  // namespace inspector
