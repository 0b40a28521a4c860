// Memory that is ready for a call that waits for its stream: a little scratch, and host memory to which its kernel can
// write a result. Together they save the host some 6 us, for an allocation, its release and a copy.
#pragma once

#include <atomic>
#include <cstdint>
#include <cstdlib>

#include <archpolicy/runtime/mapped_block.hpp>
#include <archpolicy/runtime/scratch_pool.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace thrust_detail {

// One call holds it, from before its launch until after its wait. A call gets none if all are held, while another
// thread maps them, or if the system cannot. Each shared library has its own, and unmaps them when it is unloaded.
class call_slot {
 public:
  // The driver maps no less than 2 MiB.
  static constexpr int count = 16;
  static constexpr std::size_t size = (2 << 20) / count;

  ARCHPOLICY_DETAIL_OWN_RUNTIME explicit call_slot(bool is_wanted) {
    int id = 0;
    if (!is_wanted || !detail::current_device_id(id).ok() || id >= detail::max_pooled_devices) return;
    slots& all = of_device(id);
    if (!all.were_tried.load() && !all.were_tried.exchange(true)) map(all, id);
    for (index_ = 0; index_ < count; ++index_) {
      if ((all.free.fetch_and(~(1U << index_)) >> index_ & 1) == 0) continue;
      from_ = &all;
      return;
    }
  }
  call_slot(const call_slot&) = delete;
  call_slot& operator=(const call_slot&) = delete;
  ~call_slot() {
    if (from_ != nullptr) from_->free.fetch_or(1U << index_);
  }

  // These are null if there is no slot, or if it is too small.
  void* scratch(std::size_t bytes) const { return from_ != nullptr ? part_of(from_->scratch, bytes) : nullptr; }
  void* result(std::size_t bytes) const { return from_ != nullptr ? part_of(from_->results, bytes) : nullptr; }

 private:
  static constexpr unsigned all_free = (1U << count) - 1;

  struct slots {
    std::atomic<bool> were_tried{false};
    std::atomic<unsigned> free{0};  // It has a bit for each slot.
    detail::mapped_block scratch;
    detail::mapped_block results;
  };

  ARCHPOLICY_DETAIL_OWN_RUNTIME static slots& of_device(int id) {
    static slots all[detail::max_pooled_devices];
    return all[id];
  }

  ARCHPOLICY_DETAIL_OWN_RUNTIME ARCHPOLICY_DETAIL_COLD static void map(slots& all, int id) {
    const detail::outside_capture relaxed;
    all.scratch.map(count * size, detail::mapped_block::place::device, id);
    all.results.map(count * size, detail::mapped_block::place::host, id);
    [[maybe_unused]] static const int registered = std::atexit(unmap_all);
    all.free = all_free;
  }

  // At exit another thread may still be in a call, and its memory must then stay.
  ARCHPOLICY_DETAIL_OWN_RUNTIME static void unmap_all() {
    for (int id = 0; id < detail::max_pooled_devices; ++id) {
      slots& all = of_device(id);
      if (unsigned expected = all_free; !all.free.compare_exchange_strong(expected, 0)) continue;
      all.scratch.unmap();
      all.results.unmap();
    }
  }

  void* part_of(const detail::mapped_block& block, std::size_t bytes) const {
    return block.data() != nullptr && bytes <= size ? block.data() + index_ * size : nullptr;
  }

  slots* from_ = nullptr;
  int index_ = 0;
};

}  // namespace thrust_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
