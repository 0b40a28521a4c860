archpolicy_add_test(dispatch_host host_test.cu)
set_target_properties(test_dispatch_host PROPERTIES CUDA_ARCHITECTURES 75-virtual)
set_tests_properties(dispatch_host PROPERTIES ENVIRONMENT CUDA_VISIBLE_DEVICES=-1)

archpolicy_add_gpu_test(dispatch_launch launch_test.cu)
include(fatbins.cmake)
include(links.cmake)
add_subdirectory(compiler)
