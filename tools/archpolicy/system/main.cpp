#include <clocale>

#include "commands.hpp"

int main(int argc, char** argv) {
  // Wheels name their members in UTF-8, which libarchive passes on only in a locale that can hold it.
  std::setlocale(LC_CTYPE, "C.UTF-8");
  return inspector::run_command_line(argc, argv);
}
