// The command as a library, which gets packages and compression from archpolicy/_bridge.py.
#include "codec.hpp"
#include "commands.hpp"
#include "package.hpp"

namespace inspector {

// These two mirror the structures of _bridge.py. A package is known by its file's descriptor.
struct python_member {
  const char* name;
  std::uint64_t size;
  bool has_contents;
};

// A function that fails returns -1 and sets `error`.
struct python_formats {
  std::int64_t (*open)(int descriptor);
  std::int64_t (*next_member)(int descriptor, python_member* member);
  std::int64_t (*read)(int descriptor, char* bytes, std::size_t length);
  std::int64_t (*close)(int descriptor);
  std::int64_t (*starts_zstd_frame)(const char* start, std::size_t length, std::uint64_t size);
  std::int64_t (*decompress)(bool is_zstd, const char* packed, std::size_t length, char* plain, std::size_t size);
  const char* error;
};

namespace {

enum opened_as { no_package, one_file, many_files };

const python_formats* python = nullptr;

std::int64_t checked(std::int64_t result) {
  if (result < 0) throw bad_input(python->error);
  return result;
}

class python_reader final : public package_reader {
 public:
  python_reader(int descriptor, bool is_one_file) : descriptor_(descriptor), is_one_file_(is_one_file) {}
  ~python_reader() override { python->close(descriptor_); }

  bool is_one_file() const override { return is_one_file_; }

  std::optional<package_member> next_member() override {
    python_member member{};
    if (checked(python->next_member(descriptor_, &member)) == 0) return std::nullopt;
    return package_member{member.name, is_one_file_ ? std::nullopt : std::optional(member.size), member.has_contents};
  }

  std::string read(std::size_t length) override {
    std::string bytes(length, '\0');
    bytes.resize(checked(python->read(descriptor_, bytes.data(), length)));
    return bytes;
  }

 private:
  int descriptor_;
  bool is_one_file_;
};

}  // namespace

std::unique_ptr<package_reader> open_package(const file& from) {
  const std::int64_t kind = checked(python->open(from.descriptor()));
  return kind == no_package ? nullptr : std::make_unique<python_reader>(from.descriptor(), kind == one_file);
}

bool starts_zstd_frame(std::string_view start, std::uint64_t size) {
  return checked(python->starts_zstd_frame(start.data(), start.size(), size)) != 0;
}

bool decompress(codec compression, std::string_view packed, std::string& plain) {
  const bool is_zstd = compression == codec::zstd;
  return checked(python->decompress(is_zstd, packed.data(), packed.size(), plain.data(), plain.size())) != 0;
}

}  // namespace inspector

extern "C" int archpolicy_run(const inspector::python_formats* formats, int argc, char** argv) {
  inspector::python = formats;
  return inspector::run_command_line(argc, argv);
}
