#include "file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

namespace inspector {

namespace {

[[noreturn]] void fail_with_errno(const char* action) {
  throw bad_input(std::string(action) + ": " + std::strerror(errno));
}

}  // namespace

void check_limit(const char* what, std::uint64_t declared, std::uint64_t limit) {
  if (declared <= limit) return;
  throw bad_input(std::string(what) + " is " + std::to_string(declared) + ", past the limit of " +
                  std::to_string(limit));
}

extent extent::part(std::uint64_t at, std::uint64_t length, const char* what) const {
  if (at > size || length > size - at) {
    throw bad_input(std::string("truncated or corrupt: ") + what + " at byte " + std::to_string(offset + at) +
                    " takes " + std::to_string(length) + " bytes, and " + std::to_string(size - std::min(at, size)) +
                    " are left");
  }
  return {offset + at, length};
}

// Without O_NONBLOCK, opening a pipe would wait for its writer.
file::file(const std::string& path) : descriptor_(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)) {
  if (descriptor_ < 0) fail_with_errno("cannot open");
  struct stat facts {};
  if (fstat(descriptor_, &facts) != 0 || !S_ISREG(facts.st_mode)) {
    close(descriptor_);
    throw bad_input("not a regular file");
  }
  size_ = facts.st_size;
}

file::file() {
  const char* folder = std::getenv("TMPDIR");
  std::string path = std::string(folder != nullptr && *folder != '\0' ? folder : "/tmp") + "/archpolicy-XXXXXX";
  descriptor_ = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor_ < 0) fail_with_errno("cannot make a temporary file in TMPDIR");
  unlink(path.c_str());
}

file::~file() { close(descriptor_); }

std::string file::read(extent bytes) const {
  std::string result(bytes.size, '\0');
  for (std::size_t done = 0; done < result.size();) {
    const ssize_t count =
        pread(descriptor_, &result[done], result.size() - done, static_cast<off_t>(bytes.offset + done));
    if (count < 0) fail_with_errno("cannot read");
    if (count == 0) throw bad_input("the file shrank while it was read");
    done += count;
  }
  return result;
}

std::string file::read_start(extent bytes, std::uint64_t length) const {
  return read({bytes.offset, std::min(bytes.size, length)});
}

void file::append(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(size_));
    if (count < 0) fail_with_errno("cannot write to a temporary file in TMPDIR");
    size_ += count;
    bytes.remove_prefix(count);
  }
}

}  // namespace inspector
