archpolicy_return_unless_gpu(adoption)
set(archpolicy_holds_stock_kernels ON)
list(GET ARCHPOLICY_TEST_TARGETS -1 ARCHPOLICY_TEST_TARGETS)
set(code ${ARCHPOLICY_TEST_TARGETS})

archpolicy_add_gpu_test(adoption calls.cu containers.cu containers_host.cpp)
archpolicy_adopt(test_adoption_sm${code} CONTAINERS)
set_source_files_properties(containers_host.cpp PROPERTIES COMPILE_OPTIONS "-isystem${CUDAToolkit_BIN_DIR}/../include/cccl")
archpolicy_run_on_gpu(adoption_log "test_adoption_sm${code};--test-case=the log has*" ARCHPOLICY_LOG=1)
# Its device link needs optimised code.
set(archpolicy_holds_stock_kernels OFF)
archpolicy_add_gpu_test(adoption_on_device on_device.cu)
archpolicy_adopt(test_adoption_on_device_sm${code})
set_target_properties(test_adoption_on_device_sm${code} PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
target_compile_definitions(test_adoption_on_device_sm${code} PRIVATE THRUST_CUB_WRAPPED_NAMESPACE=wrapped)
target_link_options(test_adoption_on_device_sm${code} PRIVATE
  $<DEVICE_LINK:$<TARGET_PROPERTY:COMPILE_OPTIONS>>)

# One source, stock and adopted, in both orders. Without inlining the linker has more of Thrust to merge.
foreach(side stock adopted)
  archpolicy_add_cuda_object(adoption_${side}_side side.cu -gencode=arch=compute_${code},code=compute_${code} -DSIDE=${side}
                             -Xcompiler=-fno-inline $<$<BOOL:${archpolicy_only_compiles_gpu_tests}>:--Ofast-compile=max>)
endforeach()
archpolicy_adopt(adoption_adopted_side)
set(sides $<TARGET_OBJECTS:adoption_stock_side> $<TARGET_OBJECTS:adoption_adopted_side>)
foreach(first stock adopted)
  add_executable(test_adoption_${first}_first mixed.cpp)
  target_link_libraries(test_adoption_${first}_first PRIVATE ${sides} archpolicy_gpu_test_main)
  add_dependencies(test_adoption_${first}_first adoption_stock_side adoption_adopted_side)
  add_dependencies(gpu_tests test_adoption_${first}_first)
  archpolicy_run_on_gpu(adoption_${first}_first test_adoption_${first}_first)
  list(REVERSE sides)
endforeach()

include(../architectures/python.cmake)
archpolicy_add_python_test(adoption_setup test_setup.py)
