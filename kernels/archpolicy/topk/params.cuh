// One call as the chooser sees it, and as the kernels do: where a row's items are, and where its results go.
#pragma once

#include <archpolicy/common/device/gpu_scope.cuh>
#include <archpolicy/common/device/registers.cuh>
#include <archpolicy/common/device/warp.cuh>
#include <archpolicy/common/host/batch.cuh>
#include <archpolicy/core/math.hpp>
#include <archpolicy/topk/input.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

// All that the choice of a path, and the size of its scratch, depend on.
struct problem : batch {
  std::int64_t k;
  bool sorted = false;
  int position_bytes = 4;
  bool is_ragged = false;      // Only the device knows each row's length, which is at most `length`.
  bool takes_any_item = true;  // No mask, and no `ks`, keeps an item of a row from the result.

  // With `lengths`, `starts` or `ks`, k may exceed the length.
  constexpr std::int64_t largest_k() const { return k < length ? k : length; }
};

// An `integer_array` in the form in which a kernel reads it with no branch, so that several are read at once.
struct row_integers {
  const unsigned* words;
  unsigned item_words;  // It is 0 if there is no array.
  unsigned sign;        // The sign bit of an item's last word, or 0.

  explicit row_integers(const integer_array& from)
      : words(static_cast<const unsigned*>(from.data)),
        item_words(from.data != nullptr ? from.item_bytes / 4 : 0),
        sign(from.is_unsigned_ ? 0 : 1u << 31) {}

  // Returns the row's integer, clamped to [0, `limit`].
  template <class Count>
  __device__ Count at(std::int64_t row, Count limit, Count if_absent) const {
    const unsigned* const item = words + static_cast<std::uint64_t>(row) * item_words;
    const unsigned low = item_words > 0 ? item[0] : 0;
    const unsigned high = item_words > 1 ? item[1] : 0;
    const auto value = static_cast<Count>(min_of<std::uint64_t>(std::uint64_t{high} << 32 | low, limit));
    const bool is_negative = ((item_words > 1 ? high : low) & sign) != 0;
    return item_words == 0 ? if_absent : is_negative ? 0 : value;
  }
};

// Direction, index width and the choice of outputs are values and not types, so one kernel serves them all.
template <class Source>
struct params {
  using item = item_in<Source>;

  input_in<Source> in;
  batch shape;  // Segments are rows with a stride of 0.
  std::int64_t k;
  direction<item> order;
  bool is_ragged;  // Whether rows may differ in their start, their length or their k.
  row_integers lengths;
  row_integers starts;
  row_integers ks;
  bool shared_ids;

  bool has_ids = false;
  int index_bytes = 0;
  bits_of<item>* values = nullptr;
  void* indices = nullptr;
  const void* ids = nullptr;
  // Each of these is all ones if there is such an output, and else 0.
  unsigned has_values = 0;
  unsigned has_narrow_indices = 0;
  unsigned has_wide_indices = 0;

  // Either output may be null, as may `from_ids`.
  void set_outputs(void* to_values, void* to_indices, int bytes, const void* from_ids) {
    values = static_cast<bits_of<item>*>(to_values);
    indices = to_indices;
    ids = from_ids;
    index_bytes = bytes;
    has_ids = ids != nullptr;
    has_values = values != nullptr ? ~0u : 0;
    has_narrow_indices = indices != nullptr && bytes == 4 ? ~0u : 0;
    has_wide_indices = indices != nullptr && bytes == 8 ? ~0u : 0;
  }
};

// The job of every top-k path. `Position` is the unsigned type that is as wide as the call's indices.
template <class Source, class Position>
struct job : params<Source> {};

template <class Index>
using position_for = std::conditional_t<sizeof(Index) == 8, wide_position, narrow_position>;

// Where one row's results go.
template <class Source>
class output {
  using T = item_in<Source>;

 public:
  template <class Row>
  __device__ explicit output(const Row& source)
      : args_(source.args),
        first_id_(args_.shared_ids ? source.start() : source.offset),
        values_(kept_address(reinterpret_cast<std::uintptr_t>(args_.values) + source.index * args_.k * sizeof(T))),
        indices_(kept_address(reinterpret_cast<std::uintptr_t>(args_.indices) +
                              source.index * args_.k * args_.index_bytes)) {}

  template <class Position>
  __device__ void write(Position slot, word_of<T> bits, Position position) const {
    auto id = static_cast<std::int64_t>(position);
    if (__builtin_expect(args_.has_ids, 0)) {
      id = args_.index_bytes == 8 ? static_cast<const std::int64_t*>(args_.ids)[first_id_ + id]
                                  : static_cast<const std::int32_t*>(args_.ids)[first_id_ + id];
    }
    store(slot, bits, id);
  }

  // `write` for a call without ids. It does nothing if `wanted` is 0.
  template <class Slot>
  __device__ void store(Slot slot, word_of<T> bits, std::int64_t id, unsigned wanted = ~0u) const {
    const auto offset = static_cast<std::uintptr_t>(slot);
    const std::uintptr_t index = indices_ + offset * static_cast<std::uint32_t>(args_.index_bytes);
    detail::store_if(wanted & args_.has_values, values_ + offset * sizeof(T), static_cast<bits_of<T>>(bits));
    detail::store_if(wanted & args_.has_narrow_indices, index, static_cast<std::uint32_t>(id));
    detail::store_if(wanted & args_.has_wide_indices, index, id);
  }

 private:
  const params<Source>& args_;
  std::int64_t first_id_;
  std::uintptr_t values_;  // These are addresses, since an output that is not wanted is null.
  std::uintptr_t indices_;
};

struct mask_words {
  unsigned low;
  unsigned high;
};

template <class Source, class Position>
struct row {
  using T = item_in<Source>;

  const params<Source>& args;
  std::int64_t index;
  std::int64_t offset;  // Where its first item is in the input.
  Position length;
  Position k;  // It is at most `length`.

  __device__ static row at(const params<Source>& args, std::int64_t index) {
    row found{args, index, index * args.shape.stride, static_cast<Position>(args.shape.length),
              static_cast<Position>(args.k)};
    if (__builtin_expect(args.is_ragged, is_segmented<Source>)) found.read_bounds();
    return found;
  }

  __device__ static row ragged_at(const params<Source>& args, std::int64_t index) {
    row found{args, index, index * args.shape.stride, 0, 0};
    found.read_bounds();
    return found;
  }

  // The column of its first item.
  __device__ std::int64_t start() const { return offset - index * args.shape.stride; }

  __device__ const bits_of<T>* data() const { return reinterpret_cast<const bits_of<T>*>(args.in.items) + offset; }

  // A position of 64 bits cannot wrap, so a constant that is added to it becomes the offset of the load.
  template <class Index>
  __device__ word_of<T> item(Index position) const {
    if constexpr (is_in_memory<Source>) {
      return data()[position];
    } else if constexpr (items_traits<items_in<Source>>::is_function) {
      return detail::copy_bits<bits_of<T>, T>(args.in.items(index, start() + static_cast<std::int64_t>(position)));
    } else {
      auto items = args.in.items;  // Not every iterator can be read while it is const.
      return detail::copy_bits<bits_of<T>, T>(items[offset + static_cast<std::int64_t>(position)]);
    }
  }

  // Returns the words that hold the mask's bits for 1 to 32 items, which must be within the row.
  __device__ mask_words mask_at(Position position, unsigned count) const {
    const auto column = static_cast<std::uint64_t>(start());
    const std::uint32_t* const words = args.in.mask.words + (index * args.in.mask.words_per_row + column / 32);
    const Position bit = position + static_cast<unsigned>(column % 32);
    return {words[bit / 32], count > 1 && bit % 32 + count > 32 ? words[bit / 32 + 1] : 0};
  }

  // Returns the mask's bits for those items, with the first item's lowest.
  __device__ unsigned admitted(Position position, unsigned count) const {
    const mask_words words = mask_at(position, count);
    return __funnelshift_r(words.low, words.high, static_cast<unsigned>(start() + position)) & low_bits(count);
  }

  // Fills the slots that a short row, or a lower k, leaves of the output. The work is shared among `threads`.
  __device__ void pad(std::int64_t thread, std::int64_t threads) const {
    if (args.is_ragged) pad(k, args.k, thread, threads);
  }
  __device__ void pad(std::int64_t first, std::int64_t end, std::int64_t thread, std::int64_t threads) const {
    const output<Source> out(*this);
#pragma unroll 1
    for (std::int64_t slot = first + thread; slot < end; slot += threads) out.store(slot, args.order.padding(), -1);
  }

  // Writes one result. The key gives its value back, except for a zero or a NaN, which is read again.
  __device__ void emit(Position slot, unique_key_of<T, Position> found) const {
    const word_of<T> bits = args.order.loses_bits(found.key) ? item(found.position) : args.order.bits(found.key);
    output<Source>(*this).write(slot, bits, found.position);
  }

 private:
  __device__ void read_bounds() {
    const auto max_length = static_cast<Position>(args.shape.length);
    const auto max_k = static_cast<Position>(min_of(args.k, args.shape.length));
    k = args.ks.at(index, max_k, max_k);
    if constexpr (is_segmented<Source>) {
      auto parts = args.in.parts;
      offset = static_cast<std::int64_t>(parts.begins[index]);
      length = clamp<std::int64_t>(static_cast<std::int64_t>(parts.ends[index]) - offset, 0, max_length);
    } else {
      const Position start = args.starts.at(index, max_length, Position{0});
      offset += start;
      length = min_of(args.lengths.at(index, max_length, max_length), max_length - start);
    }
    k = min_of(k, length);
  }
};

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
