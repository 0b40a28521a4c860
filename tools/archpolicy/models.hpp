// NVIDIA's models, and the compute capability of each.
#pragma once

#include <archpolicy/arch.hpp>

#include <string>
#include <vector>

namespace inspector {

/// The compute capabilities that a model may have, in ascending order. `name` is in lower case, without spaces and
/// hyphens: "rtx6000ada". There are several where the words that tell two models apart are missing, as in "rtx6000".
std::vector<archpolicy::sm> gpus_of_model(const std::string& name);

}  // namespace inspector
