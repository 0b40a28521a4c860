// What the subcommands print.
#pragma once

#include "judge.hpp"

namespace inspector {

enum exit_code { all_well = 0, finding = 1, trouble = 2 };

struct unreadable_file {
  std::string name;
  std::string reason;
};

struct inspection {
  std::vector<library_report> libraries;
  std::vector<unreadable_file> unreadable;
  exit_code status = all_well;
};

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

void print_text(const inspection& result, const query& asked);
void print_json(const inspection& result, const query& asked);
void print_table();
exit_code print_devices();

}  // namespace inspector
