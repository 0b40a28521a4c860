// Attributes of host functions.
#pragma once

// OWN_RUNTIME: by default each shared library links a CUDA runtime of its own, with its own kernels and last error. So
// an inline function that calls the runtime must not be replaced by another library's copy.
// COLD: keeps the making of a message out of the code that a launch runs through.
#if defined(_WIN32)
#define ARCHPOLICY_DETAIL_OWN_RUNTIME
#define ARCHPOLICY_DETAIL_COLD
#else
#define ARCHPOLICY_DETAIL_OWN_RUNTIME __attribute__((visibility("hidden")))
#define ARCHPOLICY_DETAIL_COLD __attribute__((cold))
#endif
