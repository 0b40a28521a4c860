// A libFuzzer target for everything that reads a binary: fatbins, ELF files, static libraries, cubins and PTX.
#include "judge.hpp"
#include "library.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace inspector;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  if (!is_binary(bytes)) return 0;

  file input;
  input.append(bytes);
  query asked;
  asked.gpus = {{75}, {90}};
  asked.driver = {12, 4};
  asked.verify = true;
  try {
    if (auto containers = read_library(input)) judge("input", input, std::move(*containers), asked);
  } catch (const bad_input&) {
    return 0;  // The one way in which reading may fail.
  }
  return 0;
}
