// What runs on the GPU besides the library's algorithms.
#pragma once

#include <archpolicy/dispatch.cuh>

#include <cstdint>

namespace lines {

// The text is read in words of 16 bytes, so that the scan has 16 times fewer items.
using word = uint4;

// Bit i is set if byte i is a newline.
__device__ inline unsigned newline_mask(word w) {
  const auto of = [](unsigned bytes) { return (__vcmpeq4(bytes, 0x0a0a0a0a) & 0x08040201) * 0x01010101 >> 24; };
  return of(w.x) | of(w.y) << 4 | of(w.z) << 8 | of(w.w) << 12;
}

struct count_newlines {
  __device__ std::int64_t operator()(word w) const { return __popc(newline_mask(w)); }
};

// The scan's input: the newlines in each word.
struct newline_counts {
  using value_type = std::int64_t;
  const word* text;

  __device__ std::int64_t operator[](std::int64_t i) const { return count_newlines{}(text[i]); }
  __host__ __device__ newline_counts operator+(std::int64_t i) const { return {text + i}; }
};

// The scan's output. Told how many newlines come before a word, it records where the lines after its own start.
struct start_recorder {
  using value_type = std::int64_t;
  const word* text;
  std::int64_t* starts;
  std::int64_t first = 0;

  struct slot {
    unsigned newlines;
    std::int64_t offset;
    std::int64_t* starts;

    __device__ void operator=(std::int64_t before) const {
      for (unsigned rest = newlines; rest != 0; rest &= rest - 1) starts[++before] = offset + __ffs(rest);
    }
  };

  __device__ slot operator[](std::int64_t i) const { return {newline_mask(text[first + i]), (first + i) * 16, starts}; }
  __host__ __device__ start_recorder operator+(std::int64_t i) const { return {text, starts, first + i}; }
};

// Turns starts into lengths. Places past the last line get -1, which ranks below every line.
struct measure {
  struct policy {
    int threads;
    int items;
    static constexpr const char* fields = "threads items";
  };
  static constexpr const char* name = "measure";

  __host__ __device__ static constexpr policy select(archpolicy::target t) {
    return {t.limits().max_threads_per_sm / 8, 4};
  }

  template <class Arch>
  __device__ static void run(Arch, const char* text, std::int64_t bytes, const std::int64_t* starts,
                             std::int64_t line_count, std::int64_t* lengths, std::int64_t places) {
    constexpr policy p = Arch::policy;
    for (int j = 0; j < p.items; ++j) {
      const std::int64_t i = (std::int64_t{blockIdx.x} * p.items + j) * p.threads + threadIdx.x;
      if (i < line_count) {
        const std::int64_t end = starts[i + 1] - 1;
        const bool is_crlf = end > starts[i] && end < bytes && text[end - 1] == '\r';
        lengths[i] = end - starts[i] - (is_crlf ? 1 : 0);
      } else if (i < places) {
        lengths[i] = -1;
      }
    }
  }
};

}  // namespace lines
