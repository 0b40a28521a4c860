// A value for each device or context, computed once.
#pragma once

#include <atomic>

#include <archpolicy/runtime/status.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// Lock-free, and constant-initialised. Threads that race each compute the value, and either copy serves. Entries are
// never freed, so pointers into them stay valid while static objects are destroyed. Failures are not kept.
template <class Value>
class device_cache {
 public:
  // Returns null if the value has not been computed.
  const Value* peek(long long id) const {
    for (const entry* at = head_.load(std::memory_order_acquire); at != nullptr; at = at->next) {
      if (at->id == id) return &at->value;
    }
    return nullptr;
  }

  template <class Compute>
  status find(long long id, const Value*& found, Compute compute) {
    if (const Value* known = peek(id)) {
      found = known;
      return {};
    }
    Value value{};
    if (status computed = compute(value); !computed.ok()) return computed;
    entry* added = new entry{id, value, head_.load(std::memory_order_acquire)};
    while (!head_.compare_exchange_weak(added->next, added, std::memory_order_acq_rel)) {
    }
    found = &added->value;
    return {};
  }

 private:
  struct entry {
    long long id;
    Value value;
    const entry* next;
  };

  std::atomic<const entry*> head_{nullptr};
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
