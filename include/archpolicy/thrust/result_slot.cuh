// Host memory that a kernel writes its result to, so that no copy follows it.
//
// The memory is the process's own and is never freed. cudaDeviceReset only ends its registration, which the next call
// then renews. Memory from cudaHostAlloc would be unmapped instead, and nothing could tell.
#pragma once

#include <atomic>
#include <cstdint>
#include <new>

#include <archpolicy/runtime/scratch_pool.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace thrust_detail {

// Each device has one. It fills whole pages of any size up to 64 KiB, since a page can be registered only once.
struct alignas(65536) slot_page {
  static constexpr int count = 64;
  unsigned char slots[count][1024];
};

struct device_slots {
  std::atomic<slot_page*> page;
  std::atomic<std::uint64_t> held;   // It has a bit for each slot.
  std::atomic<bool> is_registering;  // It stays set if the system cannot register memory.
};
inline device_slots slots_of_devices[detail::most_keeping_devices] = {};

// One call holds it, from before its launch until after its wait. There is none if all are held, if the result is too
// large, or while another thread registers the page: the call then copies its result.
class result_slot {
 public:
  ARCHPOLICY_DETAIL_OWN_RUNTIME explicit result_slot(std::size_t bytes) {
    int id = 0;
    if (bytes > sizeof(slot_page::slots[0]) || !detail::current_device_id(id).ok() ||
        id >= detail::most_keeping_devices)
      return;
    device_slots& all = slots_of_devices[id];
    slot_page* mapped = on_device(all.page.load());
    if (mapped == nullptr && (mapped = register_page(all)) == nullptr) return;
    for (int i = 0; i < slot_page::count; ++i) {
      const std::uint64_t bit = std::uint64_t{1} << i;
      if ((all.held.fetch_or(bit) & bit) != 0) continue;
      held_ = &all.held;
      bit_ = bit;
      host_ = all.page.load()->slots[i];
      device_ = mapped->slots[i];
      return;
    }
  }
  result_slot(const result_slot&) = delete;
  result_slot& operator=(const result_slot&) = delete;
  ~result_slot() {
    if (held_ != nullptr) held_->fetch_and(~bit_);
  }

  // Both are null if there is no slot.
  void* for_device() const { return device_; }
  const void* for_host() const { return host_; }

 private:
  ARCHPOLICY_DETAIL_OWN_RUNTIME static slot_page* on_device(slot_page* page) {
    cudaPointerAttributes found{};
    if (page == nullptr || !status::from_cuda(cudaPointerGetAttributes(&found, page), "").ok()) return nullptr;
    return found.type == cudaMemoryTypeHost ? static_cast<slot_page*>(found.devicePointer) : nullptr;
  }

  ARCHPOLICY_DETAIL_OWN_RUNTIME ARCHPOLICY_DETAIL_COLD static slot_page* register_page(device_slots& all) {
    if (all.is_registering.exchange(true)) return nullptr;
    if (all.page.load() == nullptr) all.page = new (std::nothrow) slot_page{};
    slot_page* const page = all.page.load();
    const detail::outside_capture relaxed;
    if (page != nullptr && on_device(page) == nullptr) {
      const cudaError_t result =
          cudaHostRegister(page, sizeof(slot_page), cudaHostRegisterMapped | cudaHostRegisterPortable);
      if (!status::from_cuda(result, "").ok()) return nullptr;
    }
    all.is_registering = false;
    return on_device(page);
  }

  std::atomic<std::uint64_t>* held_ = nullptr;
  std::uint64_t bit_ = 0;
  void* host_ = nullptr;
  void* device_ = nullptr;
};

}  // namespace thrust_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
