// From the paths on the command line to the binaries in them, through folders, wheels and other packages.
#pragma once

#include <functional>

#include "fatbin.hpp"
#include "selection.hpp"

namespace inspector {

struct visitor {
  /// The file is open only during the call, which may throw bad_input.
  std::function<void(const std::string& name, const file& from, std::vector<container> containers)> library;
  /// A file that is damaged or past a limit, or that the command line names and is of no format that is read.
  std::function<void(const std::string& name, const std::string& reason)> unreadable;
  /// A file in a folder or a package that may hold device code, in a form that is not read.
  std::function<void(const std::string& name, const std::string& reason)> skipped;
  /// Called ahead of the members of a package that no other package holds.
  std::function<void(const std::string& name)> package;
};

/// Visits each binary under `path`, in a fixed order. One that cannot be read does not stop the rest.
/// `chosen` is asked about the paths below `path`, so a binary that the command line names is always read.
void walk(const std::string& path, selection& chosen, const visitor& visit);

}  // namespace inspector
