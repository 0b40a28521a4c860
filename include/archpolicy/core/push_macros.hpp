// Hides the Windows SDK's `min` and `max` from CCCL, not every version of which compiles with them. pop_macros.hpp
// brings them back. Neither file has an include guard.
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max
