#include "codec.hpp"

#include <lz4.h>
#include <zstd.h>

namespace inspector {

bool starts_zstd_frame(std::string_view start, std::uint64_t size) {
  const std::uint64_t declared = ZSTD_getFrameContentSize(start.data(), start.size());
  return declared == size || declared == ZSTD_CONTENTSIZE_UNKNOWN;
}

bool decompress(codec compression, std::string_view packed, std::string& plain) {
  const std::size_t size = compression == codec::zstd
                               ? ZSTD_decompress(plain.data(), plain.size(), packed.data(), packed.size())
                               : LZ4_decompress_safe(packed.data(), plain.data(), static_cast<int>(packed.size()),
                                                     static_cast<int>(plain.size()));
  return size == plain.size();
}

}  // namespace inspector
