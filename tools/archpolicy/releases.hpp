// Which driver a GPU or a piece of code needs. A driver is named by the CUDA version that it supports.
#pragma once

#include <archpolicy/arch.hpp>

#include <string>
#include <vector>

namespace inspector {

/// 0.0 stands for none.
struct version {
  int major = 0;
  int minor = 0;

  explicit operator bool() const { return major != 0; }
  friend bool operator<(version a, version b) { return a.major != b.major ? a.major < b.major : a.minor < b.minor; }
};

std::string to_string(version v);
std::string to_string(archpolicy::sm gpu);

/// "12.4 (550)"
std::string driver_name(version cuda);

/// Reads a CUDA version (12.4) or a driver's own (550, 550.54.14). Throws std::invalid_argument.
version parse_driver(const std::string& text);

/// The GPUs that PyTorch counts to "ampere" or "ampere+tegra". Empty for any other text.
std::vector<archpolicy::sm> gpus_of_generation(const std::string& name);

version first_driver_for_gpu(archpolicy::sm gpu);
version last_driver_for_gpu(archpolicy::sm gpu);
version first_driver_for_ptx(version isa);
version first_driver_for_cubin(version toolkit);
version first_driver_for_zstd();

/// 13.0, if the table ends at 13.2.
version newest_major_release();

}  // namespace inspector
