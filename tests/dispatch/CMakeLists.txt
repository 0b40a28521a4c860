archpolicy_add_test(dispatch_host host_test.cu)
set_target_properties(test_dispatch_host PROPERTIES CUDA_ARCHITECTURES 75-virtual)
set_tests_properties(dispatch_host PROPERTIES ENVIRONMENT CUDA_VISIBLE_DEVICES=-1)

archpolicy_add_gpu_test(dispatch_launch launch_test.cu open_launch_test.cu own_kernel_test.cu)

add_executable(test_dispatch_two_devices two_devices_test.cu)
set_target_properties(test_dispatch_two_devices PROPERTIES CUDA_ARCHITECTURES 75-virtual)
target_link_libraries(test_dispatch_two_devices PRIVATE archpolicy_gpu_test_main)
archpolicy_run_on_gpu(dispatch_two_devices test_dispatch_two_devices)

include(fatbins.cmake)
include(links.cmake)
add_subdirectory(flags)
add_subdirectory(compiler)

# The tests' own guards.
archpolicy_add_output_test(a_required_gpu_is_missed 1 "^failed: no usable GPU" test_dispatch_two_devices)
set_tests_properties(a_required_gpu_is_missed PROPERTIES ENVIRONMENT "ARCHPOLICY_TEST_REQUIRE_GPU=1;CUDA_VISIBLE_DEVICES=-1")
archpolicy_add_output_test(a_filter_matches_nothing 1 "no test case ran" test_dispatch_host --test-case=nothing)
