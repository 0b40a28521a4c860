// The forms of input that have kernels of their own: masks, functions, iterators and segments.
#include <thrust/device_ptr.h>

#include <numeric>

#include "inputs.cuh"

namespace test {

struct masked_form {
  static constexpr bool is_masked = true;
  static constexpr bool is_segments = false;

  template <class T>
  static auto in(const device_input<T>& from, archpolicy::batch) {
    return archpolicy::masked(from.items, from.mask, from.mask_words);
  }
};

template <class T>
struct item_of_matrix {
  const T* items;
  std::int64_t stride;

  __device__ T operator()(std::int64_t row, std::int64_t column) const { return items[row * stride + column]; }
};

struct function_form : plain_form {
  template <class T>
  static item_of_matrix<T> in(const device_input<T>& from, archpolicy::batch shape) {
    return {from.items, shape.stride};
  }
};

struct segments_form : plain_form {
  static constexpr bool is_segments = true;
};

template <class T>
struct plain_iterator {
  using value_type = T;
  const T* items;

  __device__ T operator[](std::int64_t at) const { return items[at]; }
};

struct masked_iterator_segments_form {
  static constexpr bool is_masked = true;
  static constexpr bool is_segments = true;

  template <class T>
  static auto in(const device_input<T>& from, archpolicy::batch) {
    return archpolicy::masked(plain_iterator<T>{from.items}, from.mask);
  }
};

template <class T, class Index, class Form>
static void check_form(int count, int max_bits) {
  check_drawn_problems<T, Form>(sizeof(T) + max_bits, count, max_bits, paths_for<T, Index, Form>);
  std::mt19937_64 random(count);
  for (const std::int64_t length : {10, 45}) {
    problem<T> p = draw_problem<T>(35'000, length, 9, kind::extremes, random);
    draw_form<Form>(p, random);
    check_paths<T, Index>(p, p.expected(), {{"chosen", topk_with<void, T, Index*, Form>}});
  }
  for (int trial = 0; trial < count; trial += 30) check_skewed_rows<T, Index, Form>(1 + random() % 3000, random);
}

static void check_forms(int count, int max_bits) {
  check_form<float, unsigned, masked_form>(count, max_bits);
  check_form<float, int, function_form>(count, max_bits);
  check_form<float, int, segments_form>(count, max_bits);
  check_form<__half, std::uint64_t, masked_iterator_segments_form>(count, max_bits);
}

TEST_CASE("drawn problems in each form") { check_forms(120, 17); }

// Each kernel once, since racecheck takes seconds over a large cluster.
template <class T, class Index, class Form>
static std::vector<path<T, Index>> lean_paths(std::int64_t k) {
  auto all = paths_for<T, Index, Form>(k);
  const auto repeats = [](const auto& p) { return p.name == "chosen" || p.name.back() == '0' || p.name.back() == '8'; };
  all.erase(std::remove_if(all.begin(), all.end(), repeats), all.end());
  return all;
}

TEST_CASE("sanitize: small drawn problems in each form") {
  using last = masked_iterator_segments_form;
  check_drawn_problems<float, masked_form>(1, 10, 13, lean_paths<float, unsigned, masked_form>);
  check_drawn_problems<float, function_form>(2, 10, 13, lean_paths<float, int, function_form>);
  check_drawn_problems<__half, last>(3, 10, 13, lean_paths<__half, std::uint64_t, last>);
}

TEST_CASE("a mask that admits 57 items gives 57 ids, and then -1") {
  constexpr int length = 100'000;
  std::vector<float> items(length, -INFINITY);
  std::vector<int> mask(length / 32);
  std::vector<unsigned> ids(length);
  std::iota(ids.begin(), ids.end(), 1000u);
  std::vector<unsigned> expected(100, ~0u);
  for (int i = 0; i < 57; ++i) {
    mask[50 * i] = 2;
    if (i < 50) items[1600 * i + 1] = static_cast<float>(-i);
    expected[i] = ids[1600 * i + 1];
  }
  items[0] = NAN;
  const buffer<float> in(items);
  const buffer<int> bits(mask);
  const buffer<unsigned> own_ids(ids), indices(100);
  archpolicy::topk_options options;
  options.sorted = true;
  options.ids = own_ids.get();
  REQUIRE_OK(archpolicy::topk(archpolicy::masked(in.get(), bits.get()), nullptr, indices.get(), length, 100, options));
  CHECK(indices.read() == expected);
}

TEST_CASE("segments count positions from their beginnings, and their ids are laid out like the input") {
  const buffer<float> in(std::vector<float>{5, 9, 1, 7, 3, 8});
  const buffer<int> begins(std::vector<int>{3, 0, 2}), ids(std::vector<int>{10, 11, 12, 13, 14, 15}), indices(6);
  const buffer<std::int64_t> ends(positions{6, 4, 1});
  const archpolicy::segments shape(3, begins.get(), ends.get());
  archpolicy::topk_options options;
  options.sorted = true;
  REQUIRE_OK(archpolicy::topk(in.get(), nullptr, indices.get(), 6, shape, 2, options));
  CHECK(indices.read() == std::vector<int>{2, 0, 1, 3, -1, -1});
  options.ids = ids.get();
  REQUIRE_OK(archpolicy::topk(thrust::device_pointer_cast(in.get()), nullptr, indices.get(), 6, shape, 2, options));
  CHECK(indices.read() == std::vector<int>{15, 13, 11, 13, -1, -1});

  const auto message = [](const archpolicy::status& refused) { return std::string(refused.message()); };
  options.lengths = begins.get();
  CHECK(message(archpolicy::topk(in.get(), nullptr, indices.get(), 6, shape, 2, options)) ==
        "topk: segments take neither lengths nor starts");
  CHECK(message(archpolicy::topk(archpolicy::masked(in.get(), ids.get(), 1), nullptr, indices.get(), {2, 33}, 1)) ==
        "topk: a mask of 1 words for each row does not suit length 33");
  const int* const none = nullptr;
  CHECK(message(archpolicy::topk(archpolicy::masked(in.get(), none), nullptr, indices.get(), 6, 1)) ==
        "topk: mask is null");
}

}  // namespace test
