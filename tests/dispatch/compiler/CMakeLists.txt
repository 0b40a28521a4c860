# Tests in which the compiler is the witness.

add_test(NAME dispatch_mistakes
  COMMAND ${CMAKE_COMMAND} "-DNVCC=${archpolicy_nvcc}" -P ${CMAKE_CURRENT_SOURCE_DIR}/mistakes.cmake)

# The host compiler checks the format of a message.
add_test(NAME dispatch_wrong_format
  COMMAND ${archpolicy_nvcc} -x c++ -Xcompiler=-Werror=format -c ${CMAKE_CURRENT_SOURCE_DIR}/wrong_format.cu
          -o wrong_format.o)
set_tests_properties(dispatch_wrong_format PROPERTIES PASS_REGULAR_EXPRESSION "error: format [^\n]*long long")

function(add_images_test name flags expected)
  add_test(NAME dispatch_images_${name}
    COMMAND ${CMAKE_COMMAND} "-DNVCC=${archpolicy_nvcc}" "-DFLAGS=${flags}" "-DEXPECTED=${expected}"
            -DWORK=${CMAKE_CURRENT_BINARY_DIR}/${name} -P ${CMAKE_CURRENT_SOURCE_DIR}/images.cmake)
endfunction()

set(flags -arch=all)
set(expected "")
foreach(code 75 80 86 89 90 90a 100 100f 103 110 120 121)
  if(NOT code IN_LIST archpolicy_toolkit_targets)
    archpolicy_add_skipped_test(dispatch_images_sm${code} "this toolkit lacks sm_${code}")
    continue()
  endif()
  list(APPEND expected ${code})
  if(code MATCHES "[af]$")
    list(APPEND flags -gencode=arch=compute_${code},code=compute_${code})
  endif()
endforeach()
add_images_test(all "${flags}" "${expected}")

# No toolkit has an SM that the table lacks, so the source pretends that its pass is for 13.0.
add_images_test(unknown_sm "-gencode=arch=compute_90,code=compute_90;-DTEST_FUTURE_ARCH=1300" future)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
foreach(case Ptx Sass Toolchain)
  string(TOLOWER ${case} name)
  add_test(NAME dispatch_code_${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_code.py ${case})
  set_tests_properties(dispatch_code_${name} PROPERTIES
    ENVIRONMENT CUDACXX=${CMAKE_CUDA_COMPILER} SKIP_REGULAR_EXPRESSION "OK \\(skipped")
endforeach()
