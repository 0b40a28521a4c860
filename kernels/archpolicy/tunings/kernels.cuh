// The rows that ship for reduce, scan and top-k. Any header of the user's outranks them, wherever it is included.
#pragma once

#include <archpolicy/dispatch.cuh>

#undef ARCHPOLICY_TUNING_ORIGIN
#define ARCHPOLICY_TUNING_ORIGIN shipped
#include <archpolicy/tunings/kernels_h200.cuh>
#undef ARCHPOLICY_TUNING_ORIGIN
#define ARCHPOLICY_TUNING_ORIGIN user
