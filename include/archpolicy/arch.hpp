// The SM tables: targets, their features and limits, occupancy, and which image a GPU would load.
// Plain C++17. Everything here is constexpr, and callable from device code with no extra nvcc flag.
#pragma once

#include <archpolicy/arch/feature.hpp>
#include <archpolicy/arch/image.hpp>
#include <archpolicy/arch/limits.hpp>
#include <archpolicy/arch/occupancy.hpp>
#include <archpolicy/arch/parse.hpp>
#include <archpolicy/arch/target.hpp>
#include <archpolicy/version.hpp>
