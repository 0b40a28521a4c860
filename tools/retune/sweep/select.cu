// Select, partition and unique.
#include "calls.cuh"

namespace sweep {

template <int Rounds>
struct is_kept {
  unsigned share;

  __device__ bool operator()(unsigned word) const { return scramble<Rounds>{}(word) >> 24 < share; }
};

template <class T, int Rounds>
static void add_if(const char* name) {
  SWEEP(name, array, 64 * Mi, (of<any_number, T>), nothing, sizeof(T) / 2, DeviceSelect::If, p.in.as<const T>(),
        p.out.as<T>(), p.number, p.items, is_kept<Rounds>{static_cast<unsigned>(p.share)});
}

[[maybe_unused]] static const bool are_added = [] {
  add_if<u8, cheap>("If u8");
  add_if<int, cheap>("If i32");
  add_if<int, costly>("If costly");
  SWEEP("Partition i32", array, 64 * Mi, (of<any_number, int>), nothing, 4, DevicePartition::If, p.in.as<const int>(),
        p.out.as<int>(), p.number, p.items, is_kept<cheap>{static_cast<unsigned>(p.share)});
  SWEEP("Flagged i64", array, 64 * Mi, (of<any_number, i64>), (of<any_flag, char>), 4, DeviceSelect::Flagged,
        p.in.as<const i64>(), p.other_in.as<const char>(), p.out.as<i64>(), p.number, p.items);
  SWEEP("Flagged indices", array, 64 * Mi, nothing, (of<any_flag, char>), 2, DeviceSelect::Flagged,
        thrust::counting_iterator<int>(0), p.other_in.as<const char>(), p.out.as<int>(), p.number, p.items);
  SWEEP("Unique i32", array, 64 * Mi, (of<key_in_runs, int>), nothing, 0, DeviceSelect::Unique, p.in.as<const int>(),
        p.out.as<int>(), p.number, p.items);
  return true;
}();

}  // namespace sweep
