archpolicy_return_unless_all(package)
include(../architectures/python.cmake)

foreach(way IN ITEMS installed git subdirectory nvcc retune)
  archpolicy_add_python_test(package_${way} test_consumers.py CASE=test_${way})
endforeach()

find_path(ARCHPOLICY_VCPKG_ROOT scripts/buildsystems/vcpkg.cmake PATHS ENV VCPKG_ROOT NO_DEFAULT_PATH)
if(ARCHPOLICY_VCPKG_ROOT)
  archpolicy_add_python_test(package_vcpkg test_consumers.py CASE=test_vcpkg VCPKG_ROOT=${ARCHPOLICY_VCPKG_ROOT})
else()
  archpolicy_add_skipped_test(package_vcpkg "VCPKG_ROOT names no vcpkg (.ci/run installs one if it finds micromamba)")
endif()

if(ARCHPOLICY_BUILD_TOOLS AND ARCHPOLICY_INSTALL)
  archpolicy_add_python_test(package_command test_consumers.py CASE=test_command BUILD=${PROJECT_BINARY_DIR})
else()
  archpolicy_add_skipped_test(package_command "ARCHPOLICY_BUILD_TOOLS or ARCHPOLICY_INSTALL is off")
endif()

archpolicy_add_python_test(pytorch_example test_pytorch.py)
set_tests_properties(pytorch_example PROPERTIES LABELS gpu RESOURCE_LOCK gpu)
# Its CUDA side needs no PyTorch, so it is checked everywhere.
add_test(NAME pytorch_example_compiles COMMAND ${archpolicy_nvcc} -arch=compute_75 -Werror=all-warnings --cuda
                                               ${archpolicy_pytorch_flags} ${PROJECT_SOURCE_DIR}/examples/pytorch/topk.cu -o topk.ii)

if(ARCHPOLICY_BUILD_EXAMPLES)
  archpolicy_run_example(softmax_before . softmax_before)
  archpolicy_run_example(softmax_after . softmax_after)
  if(TARGET neighbours)
    archpolicy_run_example(neighbours "the results agree" neighbours)
  endif()
  archpolicy_run_example(two_libraries "image sm_75,.*128, 4.*image sm_(80|90a),.*256, 8.*both are right" two_libraries)
endif()
