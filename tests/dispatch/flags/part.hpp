// What each of the two files does under its own flags.
#pragma once

#include <archpolicy/status.hpp>

struct part {
  // These two use the null stream: a launch, and an allocation of scratch.
  archpolicy::status (*launch)();
  archpolicy::status (*take_scratch)();
  // The stream that a launch is given, and whether a static kernel, and one that both files define, can
  // be prepared.
  cudaStream_t (*null_stream)();
  archpolicy::status (*prepare_static)();
  archpolicy::status (*prepare_shared)();
  // Writes the address of `dynamic_shared()` once its last byte is used, under a plan or under <<<>>>.
  archpolicy::status (*find_shared)(unsigned* out, int bytes, bool by_plan);
};

extern const part legacy_part;
extern const part per_thread_part;
