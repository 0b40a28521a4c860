// Stands before our includes of CCCL, and pop_macros.hpp after them. Neither file has an include guard.
//
// It hides the Windows SDK's `min` and `max`, with which not every version of CCCL compiles. And it tells the shadow
// headers of adoption that these includes are not the user's.
#pragma push_macro("min")
#pragma push_macro("max")
#pragma push_macro("ARCHPOLICY_DETAIL_IN_OWN_HEADER")
#undef min
#undef max
#define ARCHPOLICY_DETAIL_IN_OWN_HEADER
