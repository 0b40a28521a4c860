# Compiles images.cu with FLAGS, without a warning, and reads each image's PTX: it has one kernel for each family and
# the probe, its own policy, and only its own paths. Takes NVCC, FLAGS, WORK and the targets that must appear, EXPECTED.
cmake_minimum_required(VERSION 3.25)

#                probe  blocks of 512  shared bytes  marks
set(image_75     300    2              8192)
set(image_80     320    4              12672)
set(image_86     344    3              12672)
set(image_89     356    3              12672)
set(image_90     360    4              12672         griddepcontrol barrier.cluster)
set(image_90a    362    4              29056         griddepcontrol barrier.cluster wgmma)
set(image_100    400    4              12672         griddepcontrol barrier.cluster)
set(image_100f   401    4              29056         griddepcontrol barrier.cluster)
set(image_103    412    4              12672         griddepcontrol barrier.cluster)
set(image_110    440    3              12672         griddepcontrol barrier.cluster)
set(image_120    480    3              12672         griddepcontrol barrier.cluster)
set(image_121    484    3              12672         griddepcontrol barrier.cluster)
set(image_future 520    2              6144          griddepcontrol barrier.cluster)

file(REMOVE_RECURSE ${WORK})
file(MAKE_DIRECTORY ${WORK})
execute_process(
  COMMAND ${NVCC} ${FLAGS} -Werror=all-warnings -Wno-deprecated-gpu-targets -Xcompiler=-Wall,-Wextra --keep
          -c ${CMAKE_CURRENT_LIST_DIR}/images.cu
  WORKING_DIRECTORY ${WORK} COMMAND_ERROR_IS_FATAL ANY)

function(expect_count pattern count)
  string(REGEX MATCHALL "${pattern}" found "${ptx}")
  list(LENGTH found length)
  if(NOT length EQUAL count)
    message(SEND_ERROR "${file}: '${pattern}' appears ${length} times, not ${count}")
  endif()
endfunction()

foreach(code IN LISTS EXPECTED)
  set(file ${WORK}/images.compute_${code}.ptx)
  if(code STREQUAL future)
    set(file ${WORK}/images.ptx)
  endif()
  file(READ ${file} ptx)

  set(marks ${image_${code}})
  list(POP_FRONT marks probe blocks shared_bytes)
  expect_count("\\.entry " 3)
  expect_count("\\.maxntid ${probe}[,\n]" 1)
  # Some GPU holds fewer blocks of this build's plain code, so the registers that they leave stand in for them.
  math(EXPR registers "65536 / 512 / ${blocks} / 8 * 8")
  if(code MATCHES "a$")
    expect_count("\\)\n\\.maxntid 512[, 1]*\n\\.minnctapersm ${blocks}\n{" 1)
  else()
    expect_count("\\)\n\\.maxnreg ${registers}\n{" 1)
  endif()
  expect_count("// shared_bytes " 1)
  expect_count("// shared_bytes ${shared_bytes}\n" 1)
  foreach(mark griddepcontrol barrier.cluster wgmma)
    if(mark IN_LIST marks)
      expect_count(${mark} 1)
    else()
      expect_count(${mark} 0)
    endif()
  endforeach()
endforeach()
