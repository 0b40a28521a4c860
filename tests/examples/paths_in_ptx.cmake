# Compiles SOURCE, which calls reduce, scan and top-k, with NVCC for an old and a new target. Both images hold the same
# kernels, but the cluster path is empty in the old one, and only the new one has Hopper's instructions.
cmake_minimum_required(VERSION 3.25)

function(expect pattern)
  if(NOT ptx MATCHES "${pattern}")
    message(SEND_ERROR "The PTX for ${code} does not match ${pattern}")
  endif()
endfunction()

set(empty_body "[^{]*{[ \t\n]*ret;[ \t\n]*}")
get_filename_component(stem ${SOURCE} NAME_WE)
file(MAKE_DIRECTORY kept)
execute_process(COMMAND ${NVCC} -gencode=arch=compute_75,code=compute_75 -gencode=arch=compute_90a,code=compute_90a
                        -fatbin --keep --keep-dir=kept ${SOURCE} -o both.fatbin COMMAND_ERROR_IS_FATAL ANY)
foreach(code 75 90a)
  file(READ kept/${stem}.compute_${code}.ptx ptx)
  string(REGEX MATCHALL "\\.entry [^(]+" kernels_${code} "${ptx}")

  foreach(path reduce_grid scan_grid topk_grid topk_cluster)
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

# A second target adds no kernel to an image. The new one is the measure, since its rows may add a size class.
execute_process(COMMAND ${NVCC} -arch=compute_90a -ptx ${SOURCE} -o alone.ptx COMMAND_ERROR_IS_FATAL ANY)
file(READ alone.ptx ptx)
string(REGEX MATCHALL "\\.entry [^(]+" kernels_alone "${ptx}")
list(LENGTH kernels_alone expected)
foreach(code 75 90a)
  list(LENGTH kernels_${code} count)
  if(NOT count EQUAL expected)
    message(SEND_ERROR "${count} kernels for ${code} of two targets, but ${expected} for 90a alone")
  endif()
endforeach()
