# The program that measures every row that the library ships. `retune` builds and runs it.
cmake_minimum_required(VERSION 3.25)
project(archpolicy_tuning LANGUAGES CXX CUDA)
add_subdirectory(.. archpolicy)

add_executable(retune main.cu)
target_link_libraries(retune PRIVATE archpolicy::archpolicy)

# An object for each source and type, so that they compile side by side. The sorts take longest, and go first.
set(classes i8 i16 i32 i64 f16 bf16 f32 f64)
set(types std::int8_t std::int16_t std::int32_t std::int64_t __half __nv_bfloat16 float double)
foreach(source cub_sort cub_scan cub_reduce topk scan reduce)
  foreach(class type IN ZIP_LISTS classes types)
    add_library(${source}_${class} OBJECT ${source}.cu)
    target_compile_definitions(${source}_${class} PRIVATE TUNING_ITEM=${type})
    target_include_directories(${source}_${class} PRIVATE ../benchmarks)
    target_link_libraries(${source}_${class} PRIVATE archpolicy::kernels)
    target_link_libraries(retune PRIVATE ${source}_${class})
  endforeach()
endforeach()
