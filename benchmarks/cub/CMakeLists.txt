archpolicy_add_benchmark(cub main.cu iterators.cu structs.cu)
archpolicy_add_benchmark(select select.cu)
archpolicy_add_benchmark(segments segments.cu)

# An object for each type, so that they compile side by side.
foreach(type std::int8_t std::int16_t std::int32_t std::int64_t __half __nv_bfloat16 float double)
  string(MAKE_C_IDENTIFIER bench_cub_${type} part)
  add_library(${part} OBJECT cases.cu)
  target_compile_definitions(${part} PRIVATE BENCH_ITEM=${type})
  target_include_directories(${part} BEFORE PRIVATE .. ${PROJECT_SOURCE_DIR}/tools/retune ${ARCHPOLICY_CCCL_DIR})
  target_link_libraries(${part} PRIVATE archpolicy::archpolicy archpolicy_warnings)
  target_link_libraries(bench_cub PRIVATE ${part})
endforeach()
