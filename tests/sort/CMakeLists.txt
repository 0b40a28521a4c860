# Optimising the host code fully would add half to the time that these take to compile.
string(REPLACE "-O3" "-O1" CMAKE_CUDA_FLAGS_RELEASE "${CMAKE_CUDA_FLAGS_RELEASE}")
archpolicy_add_gpu_test(sort paths.cu)
archpolicy_run_on_parts(sort)
archpolicy_add_gpu_test(sample_sort sample.cu)
archpolicy_run_on_parts(sample_sort)
foreach(code IN LISTS ARCHPOLICY_TEST_TARGETS)
  archpolicy_run_on_gpu(sort_huge_array_sm${code} "test_sort_sm${code};--no-skip;--test-case=more than 2^32 keys")
  archpolicy_run_on_gpu(sample_sort_huge_array_sm${code} "test_sample_sort_sm${code};--no-skip;--test-case=more than*")
endforeach()

set(archpolicy_holds_stock_kernels ON)
archpolicy_add_gpu_test(sort_drop_in drop_in.cu)
# At that level, GCC warns of an empty member in CUB's own segmented sort.
set_source_files_properties(drop_in.cu PROPERTIES COMPILE_OPTIONS -Xcompiler=-Wno-maybe-uninitialized)
