// The compression of a fatbin's images. CMake's build has it in system/codec.cpp, and the wheel's through Python.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace inspector {

enum class codec { none, lz4, zstd };

/// Whether `start` has the header of a zstd frame, which declares `size` or no size at all.
bool starts_zstd_frame(std::string_view start, std::uint64_t size);

/// Unpacks an LZ4 block or zstd frames. False unless they fill `plain` exactly.
bool decompress(codec compression, std::string_view packed, std::string& plain);

}  // namespace inspector
