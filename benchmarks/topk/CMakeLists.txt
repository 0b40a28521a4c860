set(ARCHPOLICY_FLASHINFER_DIR "" CACHE PATH "flashinfer/data/include of FlashInfer's Python package, to time it too")
set(ARCHPOLICY_SGLANG_DIR "" CACHE PATH "sglang/kernels/jit of SGLang's Python package, to time its top-k and DeepSelect")
set(ARCHPOLICY_TVM_FFI_DIR "" CACHE PATH "tvm_ffi/include of the Python package apache-tvm-ffi, for SGLang's top-k")
set(ARCHPOLICY_CUTLASS_DIR "" CACHE PATH "The include folder of CUTLASS, for DeepSelect")

archpolicy_add_benchmark(topk main.cu)
archpolicy_add_benchmark(topk_sweep sweep.cu)
archpolicy_add_benchmark(topk_options options.cu)

# The peers are built for sm_90 and its PTX: CUB's batched top-k needs clusters for most of these shapes.
function(add_topk_peer name definition)
  add_library(topk_${name}_peer OBJECT ${name}_peer.cu)
  set_target_properties(topk_${name}_peer PROPERTIES CUDA_ARCHITECTURES 90)
  target_include_directories(topk_${name}_peer PRIVATE .. ${PROJECT_SOURCE_DIR}/tools/retune ${ARCHPOLICY_CCCL_DIR} ${ARGN})
  target_compile_options(topk_${name}_peer PRIVATE --expt-relaxed-constexpr -w)
  target_link_libraries(topk_${name}_peer PRIVATE archpolicy::archpolicy)
  target_link_libraries(bench_topk PRIVATE topk_${name}_peer)
  target_compile_definitions(bench_topk PRIVATE ${definition})
endfunction()

if(EXISTS "${ARCHPOLICY_CCCL_DIR}/cub/agent/agent_batched_topk_cluster.cuh")
  add_topk_peer(cub WITH_CUB_TOPK)
  target_link_libraries(bench_topk_sweep PRIVATE topk_cub_peer)
  target_compile_definitions(bench_topk_sweep PRIVATE WITH_CUB_TOPK)
else()
  message(STATUS "bench_topk leaves out CUB: point ARCHPOLICY_CCCL_DIR at CCCL 3.6 or later")
endif()
if(ARCHPOLICY_FLASHINFER_DIR)
  add_topk_peer(flashinfer WITH_FLASHINFER ${ARCHPOLICY_FLASHINFER_DIR})
else()
  message(STATUS "bench_topk leaves out FlashInfer: set ARCHPOLICY_FLASHINFER_DIR")
endif()

# These are built as SGLang builds them on Hopper: C++20, sm_90a, and the toolkit's CCCL.
function(add_sglang_peer name source definition)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "INCLUDE;OPTIONS")
  add_library(topk_${name}_peer OBJECT ${source})
  set_target_properties(topk_${name}_peer PROPERTIES CUDA_ARCHITECTURES OFF CUDA_STANDARD 20)
  target_include_directories(topk_${name}_peer PRIVATE .. ${PROJECT_SOURCE_DIR}/tools/retune ${arg_INCLUDE})
  # CMake 3.25.1 passes no flag for CUDA_STANDARD 20.
  target_compile_options(topk_${name}_peer PRIVATE -std=c++20 -gencode=arch=compute_90a,code=sm_90a
                         --expt-relaxed-constexpr -w ${arg_OPTIONS})
  target_link_libraries(topk_${name}_peer PRIVATE archpolicy::archpolicy)
  target_link_libraries(bench_topk PRIVATE topk_${name}_peer)
  target_compile_definitions(bench_topk PRIVATE ${definition})
endfunction()

if(ARCHPOLICY_SGLANG_DIR AND ARCHPOLICY_TVM_FFI_DIR)
  set(headers ${ARCHPOLICY_SGLANG_DIR}/include ${ARCHPOLICY_SGLANG_DIR}/csrc ${ARCHPOLICY_TVM_FFI_DIR})
  add_sglang_peer(sglang sglang_peer.cu WITH_SGLANG INCLUDE ${headers})
  add_sglang_peer(sglang_bf16 sglang_peer.cu WITH_SGLANG INCLUDE ${headers} OPTIONS -DSGL_TOPK_SCORE_BF16)
else()
  message(STATUS "bench_topk leaves out SGLang: set ARCHPOLICY_SGLANG_DIR and ARCHPOLICY_TVM_FFI_DIR")
endif()
if(ARCHPOLICY_SGLANG_DIR AND ARCHPOLICY_CUTLASS_DIR)
  set(vendor ${ARCHPOLICY_SGLANG_DIR}/csrc/deep_select/vendor)
  # It counts in subnormal floats, so --ftz=false has to come after --use_fast_math.
  add_sglang_peer(deep_select deep_select_peer.cu WITH_DEEP_SELECT
                  INCLUDE ${vendor} ${vendor}/3rdparty/kerutils/include ${ARCHPOLICY_CUTLASS_DIR}
                  OPTIONS --expt-extended-lambda --use_fast_math --ftz=false -Xptxas=--register-usage-level=10)
else()
  message(STATUS "bench_topk leaves out DeepSelect: set ARCHPOLICY_SGLANG_DIR and ARCHPOLICY_CUTLASS_DIR")
endif()
