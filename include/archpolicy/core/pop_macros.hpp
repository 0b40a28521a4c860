// Undoes push_macros.hpp.
#pragma pop_macro("min")
#pragma pop_macro("max")
#pragma pop_macro("ARCHPOLICY_DETAIL_IN_OWN_HEADER")
