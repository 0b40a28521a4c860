option(ARCHPOLICY_BENCH_ALL_SORTS "Time the sorts of every width of key, which takes minutes to compile" OFF)

archpolicy_add_benchmark(sort main.cu)
archpolicy_add_benchmark(long_sort long/main.cu long/numbers.cu long/comparators.cu long/zips.cu long/topk.cu)
target_compile_definitions(bench_sort PRIVATE $<$<BOOL:${ARCHPOLICY_BENCH_ALL_SORTS}>:ALL_TYPES>)
