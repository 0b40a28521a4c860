// Every kernel that a plain call on the type ITEM compiles.
#include <archpolicy/reduce.cuh>
#include <archpolicy/scan.cuh>
#include <archpolicy/topk.cuh>

bool calls(const ITEM* in, ITEM* out, int* indices) {
  return archpolicy::sum(in, out, 1).ok() && archpolicy::argmax(in, out, indices, 1).ok() &&
         archpolicy::inclusive_sum(in, out, 1).ok() && archpolicy::topk(in, out, indices, 1, 1).ok();
}
