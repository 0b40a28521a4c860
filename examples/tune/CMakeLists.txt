# `cmake --build build --target tune_example` tunes the kernel, rebuilds its user with the header, and runs both builds.
add_executable(tune_histogram tune.cu)
add_executable(histogram_untuned use.cu)

add_custom_command(OUTPUT histogram_tuning.cuh COMMAND tune_histogram histogram_tuning.cuh DEPENDS tune_histogram
                   USES_TERMINAL)
add_executable(histogram_tuned EXCLUDE_FROM_ALL use.cu histogram_tuning.cuh)
target_compile_definitions(histogram_tuned PRIVATE TUNED)
target_include_directories(histogram_tuned PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

foreach(program tune_histogram histogram_untuned histogram_tuned)
  target_link_libraries(${program} PRIVATE archpolicy::archpolicy archpolicy_warnings)
endforeach()
add_custom_target(tune_example COMMAND histogram_untuned COMMAND histogram_tuned USES_TERMINAL)
