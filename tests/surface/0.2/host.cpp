#include <archpolicy/version.hpp>

#if ARCHPOLICY_VERSION < 200
#error "ARCHPOLICY_VERSION must be a number for the preprocessor"
#endif

#include <archpolicy/jit.hpp>

archpolicy::jit::status reads(const archpolicy::jit::program& program, int& value) {
  return program.read("variable", value);
}
