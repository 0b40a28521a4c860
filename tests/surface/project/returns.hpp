#pragma once

#include <type_traits>

// The expression is well formed and has this type. It is not evaluated, so it compiles no kernel.
#define RETURNS(type, ...) static_assert(std::is_same_v<decltype(__VA_ARGS__), type>)
