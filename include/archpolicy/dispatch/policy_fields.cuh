// Walks the fields of a policy, which C++17 cannot name.
#pragma once

#include <cstring>
#include <type_traits>
#include <utility>

namespace archpolicy::detail {

struct any_field {
  template <class T>
  operator T() const;
};

template <class Policy, class Indices, class = void>
inline constexpr bool takes_fields = false;
template <class Policy, std::size_t... I>
inline constexpr bool
    takes_fields<Policy, std::index_sequence<I...>, std::void_t<decltype(Policy{(void(I), any_field{})...})>> = true;

template <class Policy, std::size_t Count = 0>
constexpr std::size_t field_count() {
  if constexpr (Count < sizeof(Policy) && takes_fields<Policy, std::make_index_sequence<Count + 1>>) {
    return field_count<Policy, Count + 1>();
  } else {
    return Count;
  }
}

// Initialising a second policy from these reveals each field's type in order, and with it the field's offset.
template <class Visit>
struct field_reader {
  const unsigned char* bytes;
  std::size_t size;
  std::size_t& offset;
  Visit& visit;

  template <class T>
  operator T() const {
    T value{};
    offset = (offset + alignof(T) - 1) / alignof(T) * alignof(T);
    if (offset + sizeof(T) <= size) {
      std::memcpy(static_cast<void*>(&value), bytes + offset, sizeof(T));
      visit(value);
    }
    offset += sizeof(T);
    return value;
  }
};

template <class Policy, class Visit, std::size_t... I>
void for_each_field(const Policy& policy, Visit& visit, std::index_sequence<I...>) {
  std::size_t offset = 0;
  const field_reader<Visit> reader{reinterpret_cast<const unsigned char*>(&policy), sizeof(Policy), offset, visit};
  static_cast<void>(Policy{(void(I), reader)...});
}

template <class Policy>
inline constexpr bool has_plain_fields = std::is_aggregate_v<Policy>&& std::is_trivially_copyable_v<Policy>;

// Calls `visit` with each field of an aggregate without bit-fields.
template <class Policy, class Visit>
void for_each_field(const Policy& policy, Visit visit) {
  for_each_field(policy, visit, std::make_index_sequence<field_count<Policy>()>());
}

}  // namespace archpolicy::detail
