#include <archpolicy/primitives.cuh>

using namespace archpolicy;

__global__ void collectives(int* x, int count) {
  const current_arch arch;
  __shared__ block_storage<int, 128> storage;
  static_assert(block_storage<int, 128>::warps == 4);
  int value = shuffle(*x, 0) + shuffle(*x, 0, 8) + storage[0];
  value += warp_reduce(arch, value, plus{}) + warp_reduce(arch, value, minimum{}, count, 8);
  value += block_reduce(arch, storage, value, maximum{}) + block_reduce(arch, storage, value, plus{}, count);
  value += block_all_reduce(arch, storage, value, plus{}) + block_all_reduce(arch, storage, value, plus{}, count);
  value += block_reduce_warps(arch, storage, value, plus{}) + block_reduce_warps(arch, storage, value, plus{}, count);
  const scanned<int> scans[] = {warp_scan(arch, value, plus{}), warp_scan(arch, value, plus{}, count, 8),
                                block_scan(arch, storage, value, plus{}),
                                block_scan(arch, storage, value, plus{}, count)};
  *x = scans[count].exclusive + scans[count].inclusive + scans[count].total;
}

__global__ void copies(int* x, int count) {
  using best = block_load<current_arch, 128>;
  static_assert(best_copy_method(current_arch::target) == copy_method::bulk);
  __shared__ best::storage storage;
  __shared__ block_load<current_arch, 128, copy_method::async>::storage other;
  best load(storage);
  const int* items = load.start(dynamic_shared(), x, count);
  load.wait();
  block_load<current_arch, 128, copy_method::async>(other).wait();
  block_store<128>(current_arch{}, x, items, count);
  block_store<128, copy_method::vectors>(current_arch{}, x, items, count);

  pack<int, vector_bytes / 4> own = load_pack<4>(x);
  if (own < load_unaligned_pack<4>(x + 1)) own[0] = own.items[1];
  store_pack(x, own);
}
