option(ARCHPOLICY_BENCH_ALL_SORTS "Time three more types of sort, which doubles the time to compile" OFF)

archpolicy_add_benchmark(sort main.cu)
target_compile_definitions(bench_sort PRIVATE $<$<BOOL:${ARCHPOLICY_BENCH_ALL_SORTS}>:ALL_TYPES>)
