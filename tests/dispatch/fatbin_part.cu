// Compiled once for each list of fatbins.hpp.
#include "witness.cuh"

bool add_fatbin(const char* images, test::witness_report (*observe)());

// The name has external linkage because nvcc tells compilations of one file apart by their first such name.
bool TEST_PART = add_fatbin(TEST_IMAGES, [] { return test::observe(archpolicy::prepare<test::witness>()); });
