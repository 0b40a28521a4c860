// `status` alone, for host code that nvcc does not compile. It needs the CUDA runtime's headers.
#pragma once

#include <archpolicy/runtime/status.hpp>
