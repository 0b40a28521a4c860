// Device code that a binary keeps as its own data and hands to the driver itself: PTX in a string, or a fatbin or a
// cubin in an array. Nothing points to it, so it is found by its first bytes.
#pragma once

#include "fatbin.hpp"

namespace inspector {

/// The containers in a binary's sections of data, whose number and that of their images are added to `entries`.
/// Bare images that define the same kernels for different targets share a container, as the binary can pick among them.
/// Whatever only starts like device code is passed over, and so is code that the driver cannot launch as it is.
std::vector<container> find_embedded(const file& from, const std::vector<extent>& sections, std::uint64_t& entries);

}  // namespace inspector
