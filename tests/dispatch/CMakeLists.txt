archpolicy_add_gpu_test(dispatch_launch launch_test.cu)
include(fatbins.cmake)
include(links.cmake)
