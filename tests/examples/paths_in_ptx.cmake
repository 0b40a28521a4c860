# Compiles SOURCE, which calls reduce, scan and top-k, with NVCC for an old and a new target. Both images hold the same
# kernels, but the cluster paths are empty in the old one, and only the new one has Hopper's instructions.
cmake_minimum_required(VERSION 3.25)

function(expect pattern)
  if(NOT ptx MATCHES "${pattern}")
    message(SEND_ERROR "The PTX for ${code} does not match ${pattern}")
  endif()
endfunction()

set(empty_body "[^{]*{[ \t\n]*ret;[ \t\n]*}")
foreach(code 75 90a)
  execute_process(COMMAND ${NVCC} -arch=compute_${code} -ptx ${SOURCE} -o sm${code}.ptx COMMAND_ERROR_IS_FATAL ANY)
  file(READ sm${code}.ptx ptx)
  string(REGEX MATCHALL "\\.entry [^(]+" kernels_${code} "${ptx}")

  foreach(path reduce_grid scan_grid topk_grid reduce_cluster scan_cluster topk_cluster)
    expect("\\.entry [^(]*${path}")
    if(code STREQUAL 75 AND path MATCHES cluster)
      expect("\\.entry [^(]*${path}${empty_body}")
    elseif(ptx MATCHES "\\.entry [^(]*${path}${empty_body}")
      message(SEND_ERROR "${path} is empty for ${code}")
    endif()
  endforeach()

  foreach(instruction barrier.cluster mapa griddepcontrol)
    if(code STREQUAL 90a)
      expect("[\t ]${instruction}\\.")
    elseif(ptx MATCHES "[\t ]${instruction}\\.")
      message(SEND_ERROR "The PTX for ${code} has ${instruction}")
    endif()
  endforeach()
endforeach()

list(LENGTH kernels_75 old_count)
list(LENGTH kernels_90a new_count)
if(NOT old_count EQUAL new_count)
  message(SEND_ERROR "${old_count} kernels for 75, but ${new_count} for 90a")
endif()
