// The images that a list asks for by name: those of its `a`, `f` and PTX entries. That a GPU loads some image does not
// show them to be there. A kernel for sm_90a may compile to a trap for sm_90, and PTX is for GPUs that no list names.
#pragma once

#include "fatbin.hpp"

namespace inspector {

struct demand {
  image_kind kind;
  archpolicy::target marked;
};

struct image_demands {
  std::vector<demand> all;
  /// The PTX that the list builds, whether it says so, as 8.0+PTX does, or not, as CMake's 80.
  std::vector<archpolicy::target> built_ptx;

  /// Whether the container has the image, or one that serves as well and that no other entry accounts for.
  /// `picked` is the image that the demand's GPU loads from it, if any.
  bool is_met(const demand& asked, const container& in, const image* picked) const;
};

}  // namespace inspector
