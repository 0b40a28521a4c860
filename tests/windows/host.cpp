// The plain C++ of the library as a Windows program, with <windows.h> before its headers or after them.
#ifdef WINDOWS_FIRST
#include <windows.h>

#include "macros.hpp"
#else
#include PUBLIC_HEADERS

#ifdef _WINDOWS_
#error "A header brought in <windows.h>."
#endif
#include <windows.h>
#endif

#include <fstream>

static_assert(sizeof(long) == 4);

int main() {
  using archpolicy::detail::replace_file;
  std::string stored;
  if (replace_file("tuning.cuh", "first") || replace_file("tuning.cuh", "second")) return 1;
  std::ifstream("tuning.cuh") >> stored;
  if (stored != "second" || !replace_file("no folder/tuning.cuh", "third")) return 2;

  const archpolicy::detail::progress report(stdout, "progress");
  report.say(archpolicy::text().append("%zu bytes", sizeof(stored)).c_str());
  return archpolicy::text().append("%jd", std::int64_t{1} << 40).c_str() == std::string("1099511627776") ? 0 : 3;
}
