// Undoes push_macros.hpp.
#pragma pop_macro("min")
#pragma pop_macro("max")
