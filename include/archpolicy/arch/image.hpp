// A model of the driver: which image of a fatbin a GPU would load.
#pragma once

#include <archpolicy/arch/target.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

enum class image_kind { cubin, ptx };

/// One entry of a fatbin. `-gencode arch=compute_80,code=sm_90` is a cubin marked sm_90 whose code is sm_80's.
struct image {
  image_kind kind;
  target marked;  ///< What the driver chooses by.
  target code;    ///< What the source was compiled for, and so what `select` saw.
};

/// The image of `-gencode arch=compute_CODE,code=sm_MARKED`.
ARCHPOLICY_HOST_DEVICE constexpr image cubin(target code, target marked) { return {image_kind::cubin, marked, code}; }
ARCHPOLICY_HOST_DEVICE constexpr image cubin(target code) { return cubin(code, code); }

/// The image of `-gencode arch=compute_CODE,code=compute_CODE`.
ARCHPOLICY_HOST_DEVICE constexpr image ptx(target code) { return {image_kind::ptx, code, code}; }

/// Whether the GPU can load the image. For PTX that also takes a driver that knows its PTX version.
ARCHPOLICY_HOST_DEVICE constexpr bool can_load(sm gpu, const image& entry) {
  return entry.marked.runs_on(gpu) && (entry.kind == image_kind::ptx || detail::in_group(entry.marked.sm, gpu));
}

/// The driver's use of PTX: its default, `CUDA_FORCE_PTX_JIT=1`, or `CUDA_DISABLE_PTX_JIT=1`.
enum class jit_mode { allowed, forced, disabled };

enum class load_outcome {
  native,        ///< A cubin runs.
  jit,           ///< The driver compiles PTX.
  jit_disabled,  ///< Only PTX would do, and the driver may not compile it.
  no_image,      ///< Nothing fits this GPU.
};

/// What a GPU makes of a fatbin. True if it runs.
struct load_result {
  load_outcome outcome;
  int index;  ///< Of the image that the driver picks, or -1 with `no_image`.

  ARCHPOLICY_HOST_DEVICE constexpr explicit operator bool() const {
    return outcome == load_outcome::native || outcome == load_outcome::jit;
  }
};

/// The image that the driver picks: any cubin before any PTX, then the newest SM, then `a` before `f` before plain.
/// Of two images with the same mark, the model takes the first.
ARCHPOLICY_HOST_DEVICE constexpr load_result image_for(sm gpu, const image* images, int count,
                                                       jit_mode jit = jit_mode::allowed) {
  int best = -1;
  int best_rank = -1;
  for (int i = 0; i < count; ++i) {
    const bool is_cubin = images[i].kind == image_kind::cubin;
    if (!can_load(gpu, images[i]) || (is_cubin && jit == jit_mode::forced)) continue;
    const target marked = images[i].marked;
    const int rank = (is_cubin ? 1 << 20 : 0) + marked.sm.number * 4 + static_cast<int>(marked.suffix);
    if (rank > best_rank) {
      best = i;
      best_rank = rank;
    }
  }
  if (best < 0) return {load_outcome::no_image, -1};
  if (images[best].kind == image_kind::cubin) return {load_outcome::native, best};
  return {jit == jit_mode::disabled ? load_outcome::jit_disabled : load_outcome::jit, best};
}

template <int Count>
ARCHPOLICY_HOST_DEVICE constexpr load_result image_for(sm gpu, const image (&images)[Count],
                                                       jit_mode jit = jit_mode::allowed) {
  return image_for(gpu, images, Count, jit);
}

ARCHPOLICY_DETAIL_END_NAMESPACE
