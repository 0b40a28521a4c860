// What the two libraries export.
#pragma once

#include <string>

struct outcome {
  bool launched;
  std::string text;  // The image and policy that ran, or why none did.
};

// Each adds 1 to `n` items, on the default stream.
outcome increment_portable(int* x, long n);
outcome increment_recent(int* x, long n);
