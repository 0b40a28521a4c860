# include_all(FILE PATTERN...): writes a header that includes those of the library that match. Those that hide macros
# from CCCL come last, or they would hide them from our other headers too.
function(include_all file)
  set(text "")
  foreach(pattern IN LISTS ARGN)
    foreach(root kernels include)
      set(root ${PROJECT_SOURCE_DIR}/${root})
      file(GLOB headers RELATIVE ${root} CONFIGURE_DEPENDS ${root}/archpolicy/${pattern})
      list(TRANSFORM headers REPLACE ".+" "#include <\\0>\n")
      string(APPEND text ${headers})
    endforeach()
  endforeach()
  file(CONFIGURE OUTPUT ${file} CONTENT "${text}")
endfunction()

include_all(all.cuh *.hpp dispatch.cuh primitives.cuh reduce.cuh scan.cuh topk.cuh tune.cuh *.cuh cub/tune.cuh)
add_test(NAME windows_macros COMMAND ${archpolicy_nvcc} -arch=compute_75 -Werror=all-warnings -I. -DPUBLIC_HEADERS=<all.cuh>
                                     -c ${CMAKE_CURRENT_SOURCE_DIR}/macros.cu)

include_all(plain.hpp *.hpp policy/*.hpp tune/*.hpp)
find_program(ARCHPOLICY_MINGW x86_64-w64-mingw32-g++-posix)
list(TRANSFORM CUDAToolkit_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE cuda_headers)
foreach(order FIRST LAST)
  string(TOLOWER windows_mingw_${order} name)
  if(ARCHPOLICY_MINGW)
    add_test(NAME ${name} COMMAND ${ARCHPOLICY_MINGW} -std=c++17 -Wall -Wextra -Wpedantic -Werror -fsyntax-only -I.
      -I${PROJECT_SOURCE_DIR}/include ${cuda_headers} -DWINDOWS_${order} -DPUBLIC_HEADERS=<plain.hpp>
      ${CMAKE_CURRENT_SOURCE_DIR}/host.cpp)
  else()
    archpolicy_add_skipped_test(${name} "it needs MinGW (g++-mingw-w64-x86-64-posix)")
  endif()
endforeach()
