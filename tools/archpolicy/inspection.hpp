// What was found under the paths of a command line.
#pragma once

#include "judge.hpp"
#include "selection.hpp"

namespace inspector {

enum exit_code { all_well = 0, finding = 1, trouble = 2 };

struct unread_file {
  std::string name;
  std::string reason;
};

struct inspection {
  std::vector<library_report> libraries;
  std::vector<std::string> packages;      ///< That no other package holds. Their members' names start with theirs.
  std::vector<unread_file> unreadable;    ///< With each --include that matches nothing.
  std::vector<unread_file> skipped;       ///< They may hold device code, in a form that is not read.
  std::vector<std::string> without_code;  ///< The paths of the command line under which none was found.
  exit_code status = all_well;
};

inspection inspect_paths(const std::vector<std::string>& paths, selection chosen, const query& asked);

/// How one GPU fares over several binaries with device code, each counted by its worst container.
struct gpu_total {
  archpolicy::sm gpu{};
  std::size_t binaries = 0;
  std::size_t jit = 0;
  std::size_t partial = 0;  ///< Some containers fail, and that is allowed.
  std::size_t failing = 0;
  std::size_t unconfirmed = 0;
};

/// Over the binaries whose names start with `prefix`. Empty if none of them has device code.
std::vector<gpu_total> total_gpus(const inspection& result, std::string_view prefix);

}  // namespace inspector
