// Results for the life of the process, by the whole request, so that no two requests can be taken for each other.
#pragma once

#include <archpolicy/jit/status.hpp>

#include <map>
#include <memory>
#include <mutex>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace jit::detail {

template <class Key, class Value>
class cache {
 public:
  // Never destroyed: at exit the CUDA runtime may be gone before it.
  static cache& instance() {
    static auto* const only = new cache;
    return *only;
  }

  // `make` runs outside the lock, so that one slow link holds up no other. Of two threads that make the same value,
  // the first to finish wins. A failure is not kept. A value is kept under `key` as `make` leaves it.
  template <class Make>
  status find(Key key, std::shared_ptr<const Value>& result, Make make) {
    std::unique_lock<std::mutex> lock(mutex_);
    auto found = entries_.find(key);
    if (found == entries_.end()) {
      lock.unlock();
      auto value = std::make_shared<Value>();
      status made = make(key, *value);
      if (!made.ok()) return made;
      lock.lock();
      found = entries_.try_emplace(std::move(key), entry{std::move(value), std::move(made)}).first;
    }
    result = found->second.value;
    return found->second.made;
  }

  void clear() {
    const std::lock_guard<std::mutex> lock(mutex_);
    entries_.clear();
  }

 private:
  struct entry {
    std::shared_ptr<const Value> value;
    status made;
  };

  std::mutex mutex_;
  std::map<Key, entry> entries_;
};

}  // namespace jit::detail
ARCHPOLICY_DETAIL_END_NAMESPACE
