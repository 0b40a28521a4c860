// What can be chosen for each CUB algorithm. The same on every CCCL.
#pragma once

#include <archpolicy/policy/fields.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace tuned {

// In each of these, `{}` means CUB's own tuning. Any other policy sets the tile of the main kernel as it stands, with
// no scaling by the type's size, and leaves all else as CUB has it for the target.

/// For DeviceReduce. The last pass, which is one block, stays CUB's.
struct reduce_policy {
  int threads;
  int items;   ///< For each thread.
  int vector;  ///< Items in one load: 1, 2 or 4, and it divides `items`. Only pointers to plain types use it.

  ARCHPOLICY_FIELDS(threads, items, vector);
};

/// For DeviceScan. It selects the look-back kernel, also where CUB has a newer one.
struct scan_policy {
  int threads;
  int items;

  ARCHPOLICY_FIELDS(threads, items);
};

/// For DeviceRadixSort. It selects the onesweep kernel, which cannot run with 96 threads.
struct sort_policy {
  int threads;
  int items;

  ARCHPOLICY_FIELDS(threads, items);
};

}  // namespace tuned
ARCHPOLICY_DETAIL_END_NAMESPACE
