# Writes the shadow headers of adoption. Their folder stands before CCCL on the include path.
#
#   FOLDER       where they go. Any other file in it is removed
#   FLAGS_FILE   a list of folders and of compiler flags, among which the build's CCCL is found
#   HEADERS      archpolicy's own include folders
#   CONTAINERS   whether thrust::device_allocator becomes archpolicy::pooled_allocator
#
# Each header of CCCL gets one of the same name, which includes it. So the outermost one knows that it is the user's.
#
# - While CCCL is parsed, macros give CUB's classes other names. Thrust goes on calling those, and the usual names are
#   free to be aliases of `cub_detail::adopted`.
# - Once the user's include of a routed class or algorithm has ended, CCCL is whole, and our side of it is included.
#
# Only headers that exist get a shadow, so that `__has_include` stays true to the build.
cmake_minimum_required(VERSION 3.25)

set(classes Reduce Scan RadixSort Select Partition RunLengthEncode SegmentedReduce SegmentedScan SegmentedSort
            SegmentedRadixSort MergeSort TopK)
set(algorithms reduce transform_reduce inner_product count extrema scan transform_scan copy remove unique sort)

# Sets `headers` and `versions` to those of each CCCL among the flags, and `cub_files` to the paths of CUB's headers.
function(find_cccl flags)
  set(words "")
  foreach(flag IN LISTS flags)
    if(flag MATCHES "^SHELL:(.*)")
      separate_arguments(flag UNIX_COMMAND "${CMAKE_MATCH_1}")
    endif()
    list(APPEND words ${flag})
  endforeach()
  list(TRANSFORM words REPLACE "^(-I|-isystem|--(system-include|include-path))[ =]?" "")
  list(REMOVE_ITEM words "${FOLDER}" "")
  list(TRANSFORM words APPEND /cccl OUTPUT_VARIABLE inner)
  foreach(root IN LISTS words inner)
    string(REGEX REPLACE "[][*?]" "[\\0]" pattern "${root}")
    set(found "")
    if(EXISTS "${root}/cub/version.cuh")
      file(GLOB_RECURSE found RELATIVE "${root}" "${pattern}/cub/*.cuh")
      list(APPEND headers ${found})
      list(TRANSFORM found PREPEND "${root}/")
      list(APPEND cub_files ${found})
    endif()
    if(EXISTS "${root}/thrust/version.h")
      file(GLOB_RECURSE found RELATIVE "${root}" "${pattern}/thrust/*.h" "${pattern}/thrust/*.inl")
      list(APPEND headers ${found})
    endif()
    # Some of libcu++'s public headers include CUB.
    if(EXISTS "${root}/cuda/std/__cccl/version.h")
      file(GLOB found LIST_DIRECTORIES false RELATIVE "${root}" "${pattern}/cuda/*" "${pattern}/cuda/std/*")
      list(APPEND headers ${found})
      file(STRINGS "${root}/cuda/std/__cccl/version.h" version REGEX "^#define CCCL_VERSION ")
      string(REGEX MATCH "[0-9]+" version "${version}")
      list(APPEND versions ${version})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES headers)
  list(REMOVE_DUPLICATES versions)
  return(PROPAGATE headers versions cub_files)
endfunction()

# Sets `names` to the identifiers of our headers that a program may have made macros, as in `#define K 64`, and to
# CUB's constants, such as RADIX_BITS: ours include parts of CUB that the program may not. The macros of the C library, of
# CUDA and of CCCL must stay as they are.
function(find_names)
  foreach(root IN LISTS HEADERS)
    string(REGEX REPLACE "[][*?]" "[\\0]" pattern "${root}")
    file(GLOB_RECURSE files "${pattern}/archpolicy/*pp" "${pattern}/archpolicy/*.cuh")
    foreach(file IN LISTS files)
      file(READ "${file}" code)
      string(REGEX REPLACE "//[^\n]*|\"[^\"\n]*\"" "" code "${code}")
      string(REGEX MATCHALL "[A-Za-z0-9_]+" words "${code}")
      list(REMOVE_DUPLICATES words)
      list(APPEND names ${words})
    endforeach()
  endforeach()
  list(REMOVE_DUPLICATES names)
  list(FILTER names EXCLUDE REGEX "^([0-9_]|[A-Z][A-Z0-9_]+$|cu[A-Z]|cuda|CU|va_)")
  list(REMOVE_ITEM names assert cub defined errno offsetof stderr stdout thrust and or not xor)

  set(capitals "[A-Z][A-Z0-9_]+")
  set(declaration "(int|bool|Algorithm|Modifier) ${capitals}[,>]| ${capitals} += ")
  foreach(file IN LISTS cub_files)
    file(READ "${file}" code)
    string(REGEX MATCHALL "${declaration}" found "${code}")
    string(REGEX MATCHALL "${capitals}" found "${found}")
    list(APPEND constants ${found})
  endforeach()
  list(FILTER constants EXCLUDE REGEX "^(CUB|THRUST|CCCL|CUDA|NV)")
  list(APPEND names ${constants})
  list(REMOVE_DUPLICATES names)
  return(PROPAGATE names)
endfunction()

# Sets `result` to `text` once for each item of the rest, which stands in it as \0.
function(repeat result text)
  list(TRANSFORM ARGN REPLACE ".+" "${text}")
  list(JOIN ARGN "" ${result})
  return(PROPAGATE ${result})
endfunction()

# A file that is already right keeps its date, so that nothing is compiled again.
function(write header text)
  file(CONFIGURE OUTPUT "${FOLDER}/${header}" CONTENT "@text@" @ONLY)
endfunction()

file(READ "${FLAGS_FILE}" flags)
find_cccl("${flags}")
string(REGEX REPLACE "[][*?]" "[\\0]" pattern "${FOLDER}")
file(GLOB_RECURSE stale RELATIVE "${FOLDER}" "${pattern}/*")
list(FILTER stale EXCLUDE REGEX ^archpolicy_shadow/)
list(REMOVE_ITEM stale "" ${headers})
foreach(header IN LISTS stale)
  file(REMOVE "${FOLDER}/${header}")
endforeach()
if(NOT versions)
  message(WARNING "archpolicy: every call stays stock, since the include path has no CCCL 2.8 or later")
  return()
endif()

# The headers that the shadows share.
repeat(is_shadowed "CCCL_VERSION == \\0 || " ${versions})
list(TRANSFORM classes PREPEND Device)
repeat(rename "#pragma push_macro(\"\\0\")\n#undef \\0\n#define \\0 Stock\\0\n" ${classes})
repeat(restore "#pragma pop_macro(\"\\0\")\n" ${classes})
repeat(declare_stock "struct Stock\\0 ARCHPOLICY_DETAIL_END " ${classes})
repeat(name_stock "using \\0 = CUB_NS_QUALIFIER::Stock\\0 ARCHPOLICY_DETAIL_END " ${classes})
string(REPLACE " ARCHPOLICY_DETAIL_END" ";" declare_stock "${declare_stock}")
string(REPLACE " ARCHPOLICY_DETAIL_END" ";" name_stock "${name_stock}")
configure_file("${CMAKE_CURRENT_LIST_DIR}/enter.h.in" "${FOLDER}/archpolicy_shadow/enter.h" @ONLY)
configure_file("${CMAKE_CURRENT_LIST_DIR}/leave.h.in" "${FOLDER}/archpolicy_shadow/leave.h" @ONLY)
find_names()
set(mark "ARCHPOLICY_DETAIL_HID_\\0")
repeat(text "#ifdef \\0\n#pragma push_macro(\"\\0\")\n#undef \\0\n#define ${mark}\n#endif\n" ${names})
write(archpolicy_shadow/hide_macros.h "${text}")
repeat(text "#ifdef ${mark}\n#pragma pop_macro(\"\\0\")\n#undef ${mark}\n#endif\n" ${names})
write(archpolicy_shadow/show_macros.h "${text}")

# Includes a header of ours once, where `condition` holds, and hides the program's macros from it.
function(include_ours result header condition)
  string(MAKE_C_IDENTIFIER "ARCHPOLICY_DETAIL_HAS_${header}" guard)
  set(${result} "#if ${condition} && !defined(${guard})
#define ${guard}
#include <archpolicy_shadow/hide_macros.h>
#include <archpolicy/${header}>
#include <archpolicy_shadow/show_macros.h>
#endif
" PARENT_SCOPE)
endfunction()

# What some shadows have besides: `after_` follows every include of the header, and `then_` only the user's own.
set(is_users "ARCHPOLICY_DETAIL_ADOPTS && !defined(ARCHPOLICY_DETAIL_IN_OWN_HEADER)")
include_ours(then_cub/cub.cuh cub.cuh "${is_users}")
foreach(algorithm IN LISTS algorithms)
  include_ours(then_thrust/${algorithm}.h thrust/adopted.cuh
               "${is_users} && THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_CUDA")
endforeach()
foreach(class IN LISTS classes)
  string(REGEX REPLACE "([a-z])([A-Z][a-z])" "\\1_\\2" file ${class})
  string(TOLOWER ${file}.cuh file)
  include_ours(then_cub/device/${file} cub/${file} "${is_users}")
  set(after_cub/device/${file} "#if ARCHPOLICY_DETAIL_ADOPTS && !defined(ARCHPOLICY_DETAIL_HAS_${class})
#define ARCHPOLICY_DETAIL_HAS_${class}
#include <archpolicy/cub/adopted.cuh>
#pragma push_macro(\"${class}\")
#undef ${class}
CUB_NAMESPACE_BEGIN
using ${class} = ::archpolicy::cub_detail::adopted<struct Stock${class}>;
CUB_NAMESPACE_END
#pragma pop_macro(\"${class}\")
#endif
")
endforeach()
if(CONTAINERS)
  file(READ "${CMAKE_CURRENT_LIST_DIR}/device_allocator.h" own_thrust/device_allocator.h)
endif()

foreach(header IN LISTS headers)
  set(itself "#include_next <${header}>\n")
  if(DEFINED own_${header})
    set(itself "${own_${header}}")
  endif()
  write(${header} "#pragma GCC system_header
#ifdef ARCHPOLICY_DETAIL_IN_CCCL
${itself}${after_${header}}#else
#include <archpolicy_shadow/enter.h>
${itself}${after_${header}}#include <archpolicy_shadow/leave.h>
${then_${header}}#endif
")
endforeach()
