// The fatbin format: containers that lie end to end, each with the images of one source file or one device link.
#pragma once

#include <vector>

#include "codec.hpp"
#include "file.hpp"
#include "releases.hpp"

namespace inspector {

inline constexpr std::string_view fatbin_magic = "\x50\xED\x55\xBA";
inline constexpr std::uint64_t container_header_bytes = 16;
inline constexpr std::uint64_t max_image_bytes = std::uint64_t{1} << 30;
inline constexpr std::uint64_t max_images_per_container = 256;
inline constexpr std::uint64_t max_entries_per_library = 1 << 17;  ///< Containers and images together.

enum class image_kind { cubin, ptx, lto, other };

const char* name_of(image_kind kind);
const char* name_of(codec compression);

struct image {
  image_kind kind = image_kind::other;
  archpolicy::target marked{};
  codec compression = codec::none;
  version format;                  ///< For PTX, its ISA version.
  extent payload;                  ///< Without header and padding, if it is compressed.
  std::uint64_t stored_bytes = 0;  ///< With header and padding.
  std::uint64_t unpacked_bytes = 0;
  bool readable = false;  ///< Whether it is a cubin or PTX that `unpack` can give.
};

/// A cubin or PTX that lies in no fatbin.
image bare_image(image_kind kind, archpolicy::target marked, extent bytes, version format = {});

enum class container_role {
  whole,        ///< The code of a source file.
  relocatable,  ///< The code of an -rdc source file, before the device link.
  linked,       ///< The output of a device link.
  embedded,     ///< Code that a binary keeps as its own data.
};

struct container {
  std::uint64_t offset = 0;
  std::string member;  ///< Its object, in a static library.
  container_role role = container_role::whole;
  std::vector<image> images;
};

/// Reads the headers of the containers in `section`, and adds the number of them and their images to `entries`.
std::vector<container> read_containers(const file& from, extent section, std::uint64_t& entries);

/// The cubin or the PTX text.
std::string unpack(const file& from, const image& entry);

}  // namespace inspector
