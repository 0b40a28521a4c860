// Memory that belongs to no context, so that it stays valid across cudaDeviceReset. Memory from cudaMalloc or
// cudaHostAlloc would be unmapped there, and nothing could tell.
#pragma once

#include <archpolicy/core/math.hpp>
#include <archpolicy/runtime/driver.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

class mapped_block {
 public:
  enum class place { device, host };

  // It is null unless the block is mapped. The host has the device's address for a block of its own.
  char* data() const { return reinterpret_cast<char*>(address_); }  // NOLINT(performance-no-int-to-ptr)

  // Maps at least `bytes` for device `id`, unless the system cannot or has too little.
  ARCHPOLICY_DETAIL_OWN_RUNTIME ARCHPOLICY_DETAIL_COLD void map(std::size_t bytes, place where, int id) {
    const bool is_on_host = where == place::host;
    int node = 0;
    if (is_on_host) ARCHPOLICY_DETAIL_DRIVER(cuDeviceGetAttribute, &node, CU_DEVICE_ATTRIBUTE_HOST_NUMA_ID, id);
    const CUmemAccessDesc users[] = {
        {{CU_MEM_LOCATION_TYPE_DEVICE, id}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE},
        {{CU_MEM_LOCATION_TYPE_HOST_NUMA, max_of(node, 0)}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE}};
    CUmemAllocationProp properties{};
    properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.location = users[is_on_host ? 1 : 0].location;

    std::size_t unit = 0;
    const auto least = CU_MEM_ALLOC_GRANULARITY_MINIMUM;
    if (ARCHPOLICY_DETAIL_DRIVER(cuMemGetAllocationGranularity, &unit, &properties, least) != cudaSuccess) return;
    bytes_ = round_up(bytes, unit);
    CUmemGenericAllocationHandle memory = 0;
    if (ARCHPOLICY_DETAIL_DRIVER(cuMemCreate, &memory, bytes_, &properties, 0U) != cudaSuccess) return;
    cudaError_t result = ARCHPOLICY_DETAIL_DRIVER(cuMemAddressReserve, &address_, bytes_, 0U, 0U, 0U);
    if (result == cudaSuccess) result = ARCHPOLICY_DETAIL_DRIVER(cuMemMap, address_, bytes_, 0U, memory, 0U);
    if (result == cudaSuccess) {
      result = ARCHPOLICY_DETAIL_DRIVER(cuMemSetAccess, address_, bytes_, &users[0], is_on_host ? 2U : 1U);
    }
    // The mapping keeps the memory.
    ARCHPOLICY_DETAIL_DRIVER(cuMemRelease, memory);
    if (result != cudaSuccess) unmap();
  }

  ARCHPOLICY_DETAIL_OWN_RUNTIME ARCHPOLICY_DETAIL_COLD void unmap() {
    if (address_ == 0) return;
    ARCHPOLICY_DETAIL_DRIVER(cuMemUnmap, address_, bytes_);
    ARCHPOLICY_DETAIL_DRIVER(cuMemAddressFree, address_, bytes_);
    address_ = 0;
  }

 private:
  CUdeviceptr address_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
