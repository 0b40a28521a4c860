// A libFuzzer target for everything that reads a file: packages, ELF and Windows binaries, fatbins, cubins and PTX.
#include "inspection.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace inspector;
  file input;
  input.append({reinterpret_cast<const char*>(data), size});
  query asked;
  asked.gpus = {{75}, {90}};
  asked.driver = {12, 4};
  asked.verify = true;
  // Whatever cannot be read is part of the result, so any exception is a finding.
  inspect_paths({"/proc/self/fd/" + std::to_string(input.descriptor())}, {}, asked);
  return 0;
}
