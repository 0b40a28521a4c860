// What the subcommands print.
#pragma once

#include "inspection.hpp"

namespace inspector {

/// The images of a library that share kind and target.
struct image_total {
  image_kind kind;
  archpolicy::target marked;
  std::uint64_t count = 0;
  std::uint64_t stored_bytes = 0;
  std::uint64_t unpacked_bytes = 0;
  std::uint64_t unused = 0;  ///< PTX images that no GPU would pick.
  std::uint64_t unused_bytes = 0;
  std::vector<std::string> codecs;
};

std::vector<image_total> total_images(const library_report& library);

/// "13.0 (not in the table)"
std::string gpu_name(archpolicy::sm gpu);
/// "fails in 1 of 3 binaries"
std::string describe(const gpu_total& total);

void print_check(const inspection& result, const query& asked);
void print_text(const inspection& result, const query& asked);
void print_json(const inspection& result, const query& asked);
void print_table();
exit_code print_devices();

/// Runs the subcommand that `argv` names, and reports any error.
exit_code run_command_line(int argc, char** argv);

}  // namespace inspector
