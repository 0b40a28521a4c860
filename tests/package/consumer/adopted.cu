// It compiles only if its target is adopted.
#include <cub/device/device_run_length_encode.cuh>

static_assert(std::is_base_of_v<archpolicy::tuned::DeviceRunLengthEncode, cub::DeviceRunLengthEncode>);
