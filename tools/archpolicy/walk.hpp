// From the paths on the command line to the binaries in them, through folders, wheels and other packages.
#pragma once

#include <functional>

#include "fatbin.hpp"

namespace inspector {

struct visitor {
  /// The file is open only during the call, which may throw bad_input.
  std::function<void(const std::string& name, const file& from, std::vector<container> containers)> library;
  std::function<void(const std::string& name, const std::string& reason)> unreadable;
};

/// Visits each binary under `path`, in a fixed order. One that cannot be read does not stop the rest.
void walk(const std::string& path, const visitor& visit);

}  // namespace inspector
