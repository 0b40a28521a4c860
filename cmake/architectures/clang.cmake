# Where clang differs from nvcc. It makes one cubin of each target that it is given, and may keep that target's PTX.

# Why clang cannot build the images of one entry, or "" if it can.
function(_archpolicy_why_not_clang result images)
  set(${result} "" PARENT_SCOPE)
  foreach(image IN LISTS images)
    _archpolicy_unpack(${image})
    execute_process(COMMAND "${clang}" "-###" -c -x cuda -nocudainc -nocudalib --cuda-gpu-arch=sm_${code} -
                    RESULT_VARIABLE is_refused OUTPUT_QUIET ERROR_QUIET)
    if(is_refused)
      set(${result} "it does not know sm_${code}" PARENT_SCOPE)
    elseif(NOT code STREQUAL marked)
      set(${result} "it makes a cubin only from the cubin's own target" PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

function(_archpolicy_add_cubins_of_ptx result images)
  foreach(image IN LISTS images)
    _archpolicy_unpack(${image})
    if(NOT "${code}:cubin:${code}" IN_LIST images)
      _archpolicy_notice("added cubin ${code}: clang embeds PTX only beside its cubin")
      list(APPEND images ${code}:cubin:${code})
    endif()
  endforeach()
  list(SORT images COMPARE NATURAL)
  set(${result} "${images}" PARENT_SCOPE)
endfunction()

function(_archpolicy_clang_flags result images)
  list(TRANSFORM images REPLACE "^(.+):cubin:.+$" "--cuda-gpu-arch=sm_\\1")
  list(TRANSFORM images REPLACE "^(.+):ptx:.+$" "--cuda-include-ptx=sm_\\1")
  set(${result} --no-cuda-include-ptx=all ${images} PARENT_SCOPE)
endfunction()

# nvcc hands its flags for compression to fatbinary, and clang can do the same.
function(_archpolicy_clang_compression_flags result flags)
  list(TRANSFORM flags REPLACE "^--no-compress$" "--compress=false")
  list(TRANSFORM flags REPLACE "^-Xfatbin=" "")
  list(TRANSFORM flags PREPEND "SHELL:-Xcuda-fatbinary ")
  set(${result} ${flags} PARENT_SCOPE)
endfunction()
