# `cmake --build build --target tune_example` tunes the mat-vec, rebuilds it with the header, and runs both builds.
link_libraries(archpolicy::archpolicy archpolicy_warnings)
add_library(matvec_main OBJECT main.cu before.cu)
add_executable(matvec after.cu $<TARGET_OBJECTS:matvec_main>)

# A row is for the image that the tuner loaded, so it has the same fatbin as the program.
add_executable(tune_matvec EXCLUDE_FROM_ALL tune.cu)
target_compile_options(tune_matvec PRIVATE $<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:--threads=0>)
add_custom_command(OUTPUT matvec_tuning.cuh COMMAND tune_matvec matvec_tuning.cuh DEPENDS tune_matvec USES_TERMINAL)

add_executable(matvec_tuned EXCLUDE_FROM_ALL after.cu matvec_tuning.cuh $<TARGET_OBJECTS:matvec_main>)
target_compile_definitions(matvec_tuned PRIVATE TUNED)
target_include_directories(matvec_tuned PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

add_custom_target(tune_example USES_TERMINAL
  COMMAND ${CMAKE_COMMAND} -E echo "Untuned:" COMMAND matvec
  COMMAND ${CMAKE_COMMAND} -E echo "Tuned:" COMMAND matvec_tuned)
