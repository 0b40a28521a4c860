#include "embedded.hpp"

#include <algorithm>
#include <map>

#include "code.hpp"
#include "elf.hpp"

namespace inspector {

namespace {

using namespace std::string_view_literals;

constexpr std::string_view ptx_start = ".version";
constexpr std::string_view container_start = "\x50\xED\x55\xBA\1\0\x10\0"sv;  // With its version and header size.
constexpr std::size_t block_bytes = 256 << 10;
constexpr std::size_t longest_header = 4 << 10;  // Of PTX, from its .version to its .target.

bool starts_ptx(std::string_view text) {
  text = text.substr(0, longest_header);
  return read_ptx_header(text.substr(0, text.find('\0'))).has_value();
}

class scanner {
 public:
  scanner(const file& from, std::uint64_t& entries) : from_(from), entries_(entries) {}

  std::vector<container> result;

  // Nothing is sought inside what was already taken, so each byte is read a bounded number of times.
  void scan(extent section) {
    for (std::uint64_t at = section.offset; at < section.end();) {
      const std::uint64_t block_at = at;
      const std::string block = from_.read_start({at, section.end() - at}, block_bytes + longest_header);
      for (const std::size_t hit : starts_in(block)) {
        if (block_at + hit < at) continue;
        const extent rest{block_at + hit, section.end() - block_at - hit};
        at = rest.offset + take(std::string_view(block).substr(hit), rest);
        check_limit("the number of containers and images", entries_, max_entries_per_library);
      }
      at = std::max(at, block_at + block_bytes);
    }
  }

 private:
  static std::vector<std::size_t> starts_in(const std::string& block) {
    std::vector<std::size_t> hits;
    for (const std::string_view start : {ptx_start, container_start, elf_magic}) {
      for (std::size_t at = 0; (at = block.find(start, at)) < block_bytes; ++at) hits.push_back(at);
    }
    std::sort(hits.begin(), hits.end());
    return hits;
  }

  // Returns how many bytes of `rest` the thing at its start takes.
  std::uint64_t take(std::string_view start, extent rest) {
    if (starts_with(start, ptx_start)) return starts_ptx(start) ? take_text(rest) : 0;
    std::uint64_t size = 0;
    try {
      if (starts_with(start, container_start)) {
        size = rest.part(container_header_bytes, field<std::uint64_t>(start, 8), "a container").end() - rest.offset;
        add_container({rest.offset, size});
      } else if (is_cubin(start)) {
        size = cubin_bytes(read_elf_header(start), rest).size;
        add_cubin({rest.offset, size});
      }
    } catch (const bad_input&) {
      // A program that reads these formats holds their magic numbers too.
    }
    return size;
  }

  // A cubin ends with its tables of sections and of segments.
  static extent cubin_bytes(const Elf64_Ehdr& header, extent rest) {
    const extent sections = rest.part(header.e_shoff, std::uint64_t{header.e_shnum} * header.e_shentsize, "a cubin");
    const extent segments = rest.part(header.e_phoff, std::uint64_t{header.e_phnum} * header.e_phentsize, "a cubin");
    return {rest.offset, std::max(sections.end(), segments.end()) - rest.offset};
  }

  void add_container(extent bytes) {
    std::uint64_t entries = 0;
    container found = read_containers(from_, bytes, entries)[0];
    // LTO-IR alone is an input of nvJitLink.
    if (std::none_of(found.images.begin(), found.images.end(), [](const image& each) { return each.readable; })) return;
    found.role = container_role::embedded;
    entries_ += entries;
    result.push_back(std::move(found));
  }

  void add_cubin(extent bytes) {
    check_limit("a cubin's size", bytes.size, max_image_bytes);
    code found = read_cubin(from_.read(bytes));
    add_bare(bare_image(image_kind::cubin, found.target, bytes), std::move(found.kernels));
  }

  // A string of C ends with a NUL. Those of Rust and Go do not, so one run of text may hold several modules.
  std::uint64_t take_text(extent rest) {
    std::string text;
    for (bool ended = false; !ended && text.size() < rest.size;) {
      const std::string more = from_.read_start({rest.offset + text.size(), rest.size - text.size()},
                                                std::clamp(text.size(), longest_header, block_bytes));
      ended = more.find('\0') != std::string::npos;
      text.append(more, 0, more.find('\0'));
      check_limit("the size of the PTX in a string", text.size(), max_image_bytes);
    }
    for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
      do {
        end = std::min(text.find(ptx_start, end + 1), text.size());
      } while (end < text.size() && !starts_ptx(std::string_view(text).substr(end)));
      const std::string_view module = std::string_view(text).substr(at, end - at);
      if (const std::optional<ptx_header> header = read_ptx_header(module)) {
        add_bare(bare_image(image_kind::ptx, header->target, {rest.offset + at, module.size()}, header->isa),
                 read_ptx(module).kernels);
      }
    }
    return text.size();
  }

  // Without a kernel, an image is a piece of one that the binary puts together at run time.
  void add_bare(const image& entry, std::vector<std::string> kernels) {
    if (kernels.empty()) return;
    std::sort(kernels.begin(), kernels.end());
    alternatives& known = by_kernels_[std::move(kernels)];
    // A second image for one target is no alternative to the first, but other code under the same names.
    const std::size_t turn = known.seen[name_of(entry.kind) + std::string(entry.marked.name().c_str())]++;
    if (turn == known.containers.size()) {
      known.containers.push_back(result.size());
      result.push_back({entry.payload.offset, "", container_role::embedded, {}});
      ++entries_;
    }
    result[known.containers[turn]].images.push_back(entry);
    ++entries_;
  }

  struct alternatives {
    std::vector<std::size_t> containers;      // Indices into the result.
    std::map<std::string, std::size_t> seen;  // The number of images, by kind and target.
  };

  const file& from_;
  std::uint64_t& entries_;
  std::map<std::vector<std::string>, alternatives> by_kernels_;
};

}  // namespace

std::vector<container> find_embedded(const file& from, const std::vector<extent>& sections, std::uint64_t& entries) {
  scanner found(from, entries);
  for (const extent section : sections) found.scan(section);
  return std::move(found.result);
}

}  // namespace inspector
