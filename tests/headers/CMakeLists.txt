# Each public header compiles alone and without a warning, and those of the tables do so without CUDA. The
# others do so under PyTorch's flags.

option(ARCHPOLICY_TEST_ALL_HEADERS "Compile the inner headers alone too, which takes minutes" OFF)

set(roots ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/kernels)
foreach(root IN LISTS roots)
  file(GLOB_RECURSE headers RELATIVE ${root} CONFIGURE_DEPENDS ${root}/*.hpp ${root}/*.cuh)
  # Each of these is for some versions of CCCL only.
  list(FILTER headers EXCLUDE REGEX "^archpolicy/routes/retile/(hub|selector)")
  foreach(header IN LISTS headers)
    string(MAKE_C_IDENTIFIER ${header} name)
    string(REPLACE archpolicy_ header_ name ${name})
    if(header MATCHES "^archpolicy/(arch|core|version|routes).*hpp$")
      add_test(NAME ${name} COMMAND ${CMAKE_CXX_COMPILER} -std=c++17 -I${root} -Wall -Wextra -Wpedantic -Werror
                                    -fsyntax-only -include ${header} -x c++ /dev/null)
    elseif(header MATCHES "^archpolicy/[^/]+$" OR ARCHPOLICY_TEST_ALL_HEADERS
           OR (ARCHPOLICY_TEST_ALL AND header MATCHES "^archpolicy/cub/(tune|device_.*).cuh$"))
      set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}.cu)
      file(CONFIGURE OUTPUT ${source} CONTENT "#include <${header}>\n")
      # The host compiler meets the headers of CUB's classes in cub.cuh.
      set(stage -c)
      if(header MATCHES "^archpolicy/cub/device_" AND NOT ARCHPOLICY_TEST_ALL_HEADERS)
        set(stage -ptx)
      endif()
      add_test(NAME ${name} COMMAND ${archpolicy_nvcc} -arch=compute_75 -Werror=all-warnings -Xcompiler=-Wall,-Wextra
                                    ${archpolicy_pytorch_flags} ${stage} ${source} -o ${name}.o)
    endif()
  endforeach()
endforeach()

archpolicy_return_unless_all(header_half_calls)
add_test(NAME header_half_calls COMMAND ${archpolicy_nvcc} -arch=compute_75 -Werror=all-warnings ${archpolicy_pytorch_flags}
                                        -Xcicc=-O0 -ptx ${CMAKE_CURRENT_SOURCE_DIR}/half_calls.cu)
