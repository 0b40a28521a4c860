# The wheel: an install prefix inside the Python package, and the command as a library that Python loads. It is built
# from a C++ compiler and what pyproject.toml names, and from nothing else of the system's.
cmake_minimum_required(VERSION 3.25)
project(archpolicy_wheel VERSION ${SKBUILD_PROJECT_VERSION} LANGUAGES CXX)
option(ARCHPOLICY_BUNDLE_LIBRARIES "Link the C++ runtime into the command, for a compiler newer than its system" OFF)

set(ARCHPOLICY_INSTALL ON)
add_subdirectory(.. archpolicy)

# scikit-build-core puts the build's site-packages on CMAKE_PREFIX_PATH.
find_path(json_packages nlohmann_json/include/nlohmann/json.hpp REQUIRED NO_CACHE)
file(GLOB json_licence ${json_packages}/nlohmann_json-*.dist-info/licenses/LICENSE)
add_library(nlohmann_json::nlohmann_json INTERFACE IMPORTED)
target_include_directories(nlohmann_json::nlohmann_json INTERFACE ${json_packages}/nlohmann_json/include)
install(FILES ${json_licence} DESTINATION ${SKBUILD_METADATA_DIR}/licenses/nlohmann-json)

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_subdirectory(../tools/archpolicy inspector)
add_library(archpolicy_command MODULE bridge.cpp)
target_link_libraries(archpolicy_command PRIVATE archpolicy_inspector)
target_link_options(archpolicy_command PRIVATE LINKER:--exclude-libs,ALL,--no-undefined,--enable-new-dtags
  "$<$<BOOL:${ARCHPOLICY_BUNDLE_LIBRARIES}>:-static-libstdc++;-static-libgcc>")
# A search path of its own keeps out the interpreter's, where conda has a libstdc++ that may be older than ours.
set_target_properties(archpolicy_command PROPERTIES INSTALL_RPATH $ORIGIN)
install(TARGETS archpolicy_command DESTINATION lib)
