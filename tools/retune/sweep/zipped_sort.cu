// Thrust's sorts of numbers whose values are zipped. Both sides get their scratch from memory that is already there.
#include <thrust/iterator/zip_iterator.h>

#include <archpolicy/thrust.cuh>

#include "calls.cuh"

namespace sweep {

struct five_columns {
  using value = record<20>;

  static auto of(memory from, std::size_t items) {
    int* const first = from.as<int>();
    return thrust::make_zip_iterator(first, first + items, first + 2 * items, first + 3 * items, first + 4 * items);
  }
};

struct record_and_index {
  using value = record<52>;

  static auto of(memory from, std::size_t items) {
    return thrust::make_zip_iterator(from.as<record<48>>(), from.as<int>() + 12 * items);
  }
};

// Thrust sorts in place, so each call first copies the keys. The order of the values does not change the time. They are
// copied once, with the query, and stay equal since both sides make as many calls.
template <class Key, class Columns, bool IsOurs>
static cudaError_t sort_zipped(const problem& p, void* temp, std::size_t& bytes) {
  const std::size_t key_bytes = p.items * sizeof(Key);
  const std::size_t value_bytes = p.items * sizeof(typename Columns::value);
  if (temp == nullptr) {
    bytes = (key_bytes + value_bytes) * 5 / 2 + Mi;
    return cudaMemcpy(p.other_out.data, p.other_in.data, value_bytes, cudaMemcpyDefault);
  }
  const cudaError_t copied = cudaMemcpyAsync(p.out.data, p.in.data, key_bytes, cudaMemcpyDefault, p.stream);
  const auto sort = [&](auto par) {
    thrust::stable_sort_by_key(par.on(p.stream), p.out.as<Key>(), p.out.as<Key>() + p.items,
                               Columns::of(p.other_out, p.items));
  };
  bench::bump_allocator scratch{static_cast<char*>(temp), static_cast<char*>(temp) + bytes};
  if constexpr (IsOurs) {
    sort(SWEEP_OUR_PAR(scratch));
  } else {
    sort(thrust::cuda::par_nosync(scratch));
  }
  return copied;
}

template <class Key, class Columns>
static void add_zipped(const char* name) {
  using value = typename Columns::value;
  variants().push_back({name, shape::array, 16 * Mi, of<key_with_ties, Key>, of<any_number, value>,
                        sizeof(Key) + sizeof(value), sort_zipped<Key, Columns, false>, sort_zipped<Key, Columns, true>,
                        last_route});
}

[[maybe_unused]] static const bool are_added = [] {
  add_zipped<int, five_columns>("sort_by_key i32 zipped 20 bytes");
  add_zipped<i64, record_and_index>("sort_by_key i64 zipped 52 bytes");
  return true;
}();

}  // namespace sweep
