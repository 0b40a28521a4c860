// Times a sort through the drop-in and through CUB, and holds the two results to the same bits.
#pragma once

#include <map>
#include <string>

#include "calls.cuh"
#include "difference.cuh"
#include "harness/report.cuh"
#include "harness/timer.cuh"
#include "inputs.cuh"

namespace bench {
namespace {

// The memory of all cases, so that none of them allocates.
struct sort_rig {
  static constexpr std::size_t most_items = std::size_t{1} << 28;
  static constexpr std::size_t most_item_bytes = 16;

  explicit sort_rig(const char* csv_path) : results(csv_path) {}

  timer clock;
  report results;
  array<unsigned char> input{most_items * most_item_bytes};
  array<unsigned char> ours{input.size()};
  array<unsigned char> theirs{input.size()};
  array<unsigned char> temp{input.size() * 3 / 2};
  array<int> offsets{most_items / 4};
  array<int> differs{1};
};

template <class T>
std::string sort_type_name() {
  return std::is_unsigned_v<T> ? std::string("u") + (type_name<T>() + 1) : type_name<T>();
}

template <class Key, class Value>
class comparison {
  using call = sort_call<Key, Value>;
  static constexpr std::size_t item_bytes = sizeof(Key) + (call::has_values ? sizeof(Value) : 0);

 public:
  comparison(sort_rig& rig, int count, keys_are kind) : rig_(rig), count_(count), kind_(kind) {
    fill(keys_in(rig.input), count, make_key<Key>{kind, static_cast<std::uint64_t>(count)});
    if constexpr (call::has_values) fill(values_in(rig.input), count);
  }

  void array_sort(int end_bit = 8 * sizeof(Key)) {
    call each = call_into(rig_.ours);
    each.end_bit = end_bit;
    compare(each, &call::template of_array<archpolicy::tuned::DeviceRadixSort>,
            &call::template of_array<cub::DeviceRadixSort>, "sort", 1, count_, key_names[static_cast<int>(kind_)]);
  }

  void segmented_sort(const char* algorithm, const std::vector<int>& offsets, int length, const std::string& input) {
    check(cudaMemcpy(rig_.offsets.get(), offsets.data(), offsets.size() * sizeof(int), cudaMemcpyHostToDevice));
    call each = call_into(rig_.ours);
    each.offsets = rig_.offsets.get();
    each.segments = static_cast<int>(offsets.size()) - 1;
    compare(each, &call::template of_segments<archpolicy::tuned::DeviceSegmentedSort>,
            &call::template of_segments<cub::DeviceSegmentedSort>, algorithm, each.segments, length, input.c_str());
  }

 private:
  using method = cudaError_t (call::*)(void*, std::size_t&) const;

  Key* keys_in(const array<unsigned char>& memory) const { return reinterpret_cast<Key*>(memory.get()); }
  Value* values_in(const array<unsigned char>& memory) const {
    return reinterpret_cast<Value*>(memory.get() + memory.size() / 2);
  }
  call call_into(const array<unsigned char>& out) const {
    return {{keys_in(rig_.input), keys_in(out)}, {values_in(rig_.input), values_in(out)}, count_};
  }

  double time(call each, method sort, const array<unsigned char>& out) {
    each.keys[1] = keys_in(out);
    each.values[1] = values_in(out);
    check(cudaMemset(each.keys[1], &out == &rig_.ours ? 0xa5 : 0x5a, count_ * sizeof(Key)));
    if (call::has_values) check(cudaMemset(each.values[1], &out == &rig_.ours ? 0xa5 : 0x5a, count_ * sizeof(Value)));
    std::size_t bytes = 0;
    check((each.*sort)(nullptr, bytes));
    if (bytes > rig_.temp.size()) check(cudaErrorMemoryAllocation);
    return rig_.clock.time([&] { check((each.*sort)(rig_.temp.get(), bytes)); }, count_ > 1 << 23 ? 3 : 9);
  }

  void compare(const call& each, method ours, method theirs, const char* algorithm, int rows, int length,
               const char* input) {
    const two_times us = take_turns(
        count_, 2, [&] { return time(each, ours, rig_.ours); }, [&] { return time(each, theirs, rig_.theirs); });
    std::string type = sort_type_name<Key>();
    check(cudaMemset(rig_.differs.get(), 0, sizeof(int)));
    find_difference<<<1024, 256>>>(keys_in(rig_.ours), keys_in(rig_.theirs), count_, rig_.differs.get());
    if constexpr (call::has_values) {
      find_difference<<<1024, 256>>>(values_in(rig_.ours), values_in(rig_.theirs), count_, rig_.differs.get());
      type += "+" + sort_type_name<Value>();
    }
    if (rig_.differs.read()[0] != 0) {
      std::fprintf(stderr, "%s of %d %s, %s: the result is not CUB's\n", algorithm, count_, type.c_str(), input);
      std::exit(1);
    }
    rig_.results.add(result{algorithm, type, rows, length, each.end_bit, input, us.ours, "cub", us.peer, floor()});
  }

  // Many cases share a size.
  double floor() {
    static std::map<int, double> known;
    double& us = known[count_];
    if (us == 0) us = rig_.clock.copy_floor(rig_.input.get(), rig_.ours.get(), count_ * item_bytes);
    return us;
  }

  sort_rig& rig_;
  int count_;
  keys_are kind_;
};

}  // namespace
}  // namespace bench
