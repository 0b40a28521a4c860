#include "fatbin.hpp"

#include "elf.hpp"

namespace inspector {

namespace {

using std::uint16_t;
using std::uint32_t;
using std::uint64_t;

constexpr uint64_t image_header_bytes = 64;  // The least. Options and attributes may follow.

// Where the fields of an image's header are.
namespace at {
constexpr int kind = 0, header_size = 4, padded_size = 8, packed_size = 16, minor = 24, major = 26, sm = 28, flags = 40,
              unpacked_size = 56;
}

namespace flag {
constexpr uint64_t lz4 = 0x2000, zstd = 0x8000, scrambled = 0x10000, suffix_a = 0x100000, suffix_f = 0x200000;
}

[[noreturn]] void corrupt(const std::string& what, uint64_t offset) {
  throw bad_input("corrupt: " + what + " at byte " + std::to_string(offset));
}

image_kind kind_of(uint16_t code) {
  if (code == 1) return image_kind::ptx;
  if (code == 2) return image_kind::cubin;
  return code == 8 ? image_kind::lto : image_kind::other;
}

// What can be told of a payload from its first bytes, without unpacking it.
void check_payload(const file& from, const image& entry) {
  const std::string start = from.read_start(entry.payload, 18);  // The longest header of a zstd frame.
  if (entry.compression == codec::zstd) {
    if (!starts_zstd_frame(start, entry.unpacked_bytes)) {
      corrupt("no zstd frame of the declared size", entry.payload.offset);
    }
  } else if (entry.compression == codec::lz4) {
    if (entry.unpacked_bytes > entry.payload.size * 255) corrupt("more than LZ4 can pack", entry.payload.offset);
  } else if (entry.kind == image_kind::cubin && !starts_with(start, elf_magic)) {
    corrupt("a cubin that is not an ELF file", entry.payload.offset);
  }
}

image read_image(const file& from, extent rest) {
  const std::string header = from.read(rest.part(0, image_header_bytes, "an image's header"));
  const auto header_size = field<uint32_t>(header, at::header_size);
  const auto flags = field<uint64_t>(header, at::flags);
  const auto sm = field<uint32_t>(header, at::sm);
  if (header_size < image_header_bytes) corrupt("an image's header of too few bytes", rest.offset);

  image entry;
  entry.kind = kind_of(field<uint16_t>(header, at::kind));
  entry.format = {field<uint16_t>(header, at::major), field<uint16_t>(header, at::minor)};
  entry.payload = rest.part(header_size, field<uint64_t>(header, at::padded_size), "an image");
  entry.stored_bytes = header_size + entry.payload.size;
  entry.unpacked_bytes = entry.payload.size;

  if (sm > 255 || (sm < 10 && entry.kind != image_kind::other)) corrupt("an image for no architecture", rest.offset);
  entry.marked.sm.number = static_cast<int>(sm);
  if ((flags & flag::suffix_f) != 0) entry.marked.suffix = archpolicy::suffix::f;
  if ((flags & flag::suffix_a) != 0) entry.marked.suffix = archpolicy::suffix::a;

  if ((flags & (flag::lz4 | flag::zstd)) != 0) {
    entry.compression = (flags & flag::zstd) != 0 ? codec::zstd : codec::lz4;
    entry.payload = entry.payload.part(0, field<uint32_t>(header, at::packed_size), "a compressed image");
    entry.unpacked_bytes = field<uint64_t>(header, at::unpacked_size);
  }
  check_limit("an image's size", entry.payload.size, max_image_bytes);
  check_limit("an image's unpacked size", entry.unpacked_bytes, max_image_bytes);
  entry.readable = (flags & flag::scrambled) == 0 && (entry.kind == image_kind::cubin || entry.kind == image_kind::ptx);
  if (entry.readable) check_payload(from, entry);
  return entry;
}

// Steps over the zeros with which a linker aligns containers.
extent skip_padding(const file& from, extent rest) {
  for (uint64_t window = 64; rest.size > 0; window = 1 << 16) {
    const std::string start = from.read_start(rest, window);
    const std::size_t zeros = std::min(start.find_first_not_of('\0'), start.size());
    rest = {rest.offset + zeros, rest.size - zeros};
    if (zeros < start.size()) break;
  }
  return rest;
}

}  // namespace

const char* name_of(image_kind kind) {
  constexpr const char* names[] = {"cubin", "ptx", "lto", "other"};
  return names[static_cast<int>(kind)];
}

const char* name_of(codec compression) {
  constexpr const char* names[] = {"none", "lz4", "zstd"};
  return names[static_cast<int>(compression)];
}

image bare_image(image_kind kind, archpolicy::target marked, extent bytes, version format) {
  return {kind, marked, codec::none, format, bytes, bytes.size, bytes.size, true};
}

std::vector<container> read_containers(const file& from, extent section, uint64_t& entries) {
  std::vector<container> result;
  for (extent rest = skip_padding(from, section); rest.size > 0; rest = skip_padding(from, rest)) {
    const std::string header = from.read(rest.part(0, container_header_bytes, "a container's header"));
    if (!starts_with(header, fatbin_magic)) corrupt("no fatbin container", rest.offset);
    if (field<uint16_t>(header, 4) != 1 || field<uint16_t>(header, 6) != container_header_bytes) {
      corrupt("a container of an unknown version", rest.offset);
    }

    container& next = result.emplace_back();
    next.offset = rest.offset;
    extent body = rest.part(container_header_bytes, field<uint64_t>(header, 8), "a container");
    rest = {body.end(), rest.end() - body.end()};
    while (body.size > 0) {
      const uint64_t taken = next.images.emplace_back(read_image(from, body)).stored_bytes;
      body = {body.offset + taken, body.size - taken};
      check_limit("the number of images in a container", next.images.size(), max_images_per_container);
    }
    entries += 1 + next.images.size();
    check_limit("the number of containers and images", entries, max_entries_per_library);
  }
  if (result.empty() && section.size > 0) corrupt("a fatbin section of nothing but zeros", section.offset);
  return result;
}

std::string unpack(const file& from, const image& entry) {
  std::string packed = from.read(entry.payload);
  if (entry.compression == codec::none) return packed;

  std::string plain(entry.unpacked_bytes, '\0');
  if (!decompress(entry.compression, packed, plain)) {
    corrupt(std::string(name_of(entry.compression)) + " data that does not unpack", entry.payload.offset);
  }
  return plain;
}

}  // namespace inspector
