#include <archpolicy/arch.hpp>

#include <cstdio>

int main() { std::printf("%d\n", archpolicy::limits_of(archpolicy::sm{120}).max_threads_per_sm); }
