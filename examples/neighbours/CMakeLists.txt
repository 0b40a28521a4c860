# One source in three libraries. They hide their symbols, or the linker would merge their copies of Thrust's templates.
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Each target costs half a minute.
if(CMAKE_CUDA_ARCHITECTURES_NATIVE MATCHES "^[0-9]")
  set(CMAKE_CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES_NATIVE}")
elseif(CMAKE_CUDA_ARCHITECTURES MATCHES ";")
  set(CMAKE_CUDA_ARCHITECTURES 80-virtual)
endif()

add_library(neighbours_adopted SHARED simulate.cu)
archpolicy_adopt(neighbours_adopted CONTAINERS)

add_library(neighbours_code OBJECT simulate.cu)
target_compile_features(neighbours_code PRIVATE cuda_std_17)
add_library(neighbours_stock SHARED $<TARGET_OBJECTS:neighbours_code>)
add_library(neighbours_cached SHARED $<TARGET_OBJECTS:neighbours_code> cached_malloc.cpp)
target_link_options(neighbours_cached PRIVATE LINKER:--wrap=cudaMalloc,--wrap=cudaFree)
target_link_libraries(neighbours_stock PRIVATE CUDA::cudart_static)
target_link_libraries(neighbours_cached PRIVATE CUDA::cudart_static)

add_executable(neighbours main.cpp)
target_compile_features(neighbours PRIVATE cxx_std_17)
target_link_libraries(neighbours PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
set_target_properties(neighbours PROPERTIES BUILD_RPATH $ORIGIN)
add_dependencies(neighbours neighbours_adopted neighbours_stock neighbours_cached)
