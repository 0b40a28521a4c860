// What a file with the Windows SDK's macros writes for the names that they hide.
#include "macros.hpp"

static_assert(archpolicy::size_class_of(1) == archpolicy::size_class::small_);

using extreme = decltype((archpolicy::max)(std::declval<const int*>(), std::declval<int*>(), 1));
static_assert(std::is_same_v<extreme, archpolicy::status>);
