// What each GPU makes of a library, by the model of archpolicy/arch/image.hpp.
#pragma once

#include <optional>

#include "demands.hpp"

namespace inspector {

struct query {
  std::vector<archpolicy::sm> gpus;  ///< If none is named, the known ones are surveyed.
  image_demands demands;
  version driver;
  archpolicy::jit_mode jit = archpolicy::jit_mode::allowed;
  bool allow_partial = false;
  bool verify = false;  ///< Unpack every image.
  /// `check`: whatever is absent, unread or unconfirmed fails.
  bool is_gate = false;
  /// For each GPU, the failing containers whose kernels are named. That takes unpacking an image of each.
  std::size_t failures_shown = SIZE_MAX;
};

enum class outcome { native, jit, fails };
const char* name_of(outcome result);

struct verdict {
  std::size_t container = 0;
  outcome result = outcome::fails;
  int image = -1;   ///< The one that the driver picks, if it picks one of this container.
  version driver;   ///< The oldest that does so.
  std::string why;  ///< It fails.
  /// The image is a cubin of the same chip under its earlier number, and no driver is known to load it.
  bool unconfirmed = false;
};

struct gpu_report {
  archpolicy::sm gpu{};
  std::vector<verdict> verdicts;  ///< Of the containers that are judged.
  outcome result = outcome::native;
  bool accepted = true;      ///< Everything runs, or something does and that is allowed.
  bool unconfirmed = false;  ///< Some verdict is.
  version oldest_driver;

  std::size_t count(outcome of) const;
};

struct judged_container : container {
  bool judged = false;                              ///< Not if it is empty, or the input of a device link at hand.
  version toolkit;                                  ///< Of its cubins, where that can change a verdict.
  std::vector<bool> used;                           ///< For each PTX image, whether any GPU would pick it.
  std::optional<std::vector<std::string>> kernels;  ///< Mangled. Read only where a failure called for them.
};

struct library_report {
  std::string name;
  std::vector<judged_container> containers;
  std::vector<gpu_report> gpus;  ///< Empty if no container is judged.
  version driver_for_cubins;
  version driver_for_ptx;
};

library_report judge(const std::string& name, const file& from, std::vector<container> containers, const query& asked);

/// "cubin 80 90a, ptx 90"
std::string describe_images(const container& of);

}  // namespace inspector
