# The `archpolicy` command. It needs no CUDA toolkit to build, and no toolkit or driver to start.
find_package(PkgConfig REQUIRED)
pkg_check_modules(ARCHPOLICY_FORMATS REQUIRED IMPORTED_TARGET libarchive liblz4 libzstd)
find_package(nlohmann_json 3.10 REQUIRED)
option(ARCHPOLICY_BUILD_FUZZER "Build fuzz_inspect, and the command under its sanitizers (Clang only)" OFF)

add_subdirectory(archpolicy)
target_sources(archpolicy_inspector PRIVATE archpolicy/system/codec.cpp archpolicy/system/package.cpp)
target_link_libraries(archpolicy_inspector PRIVATE PkgConfig::ARCHPOLICY_FORMATS)

add_executable(archpolicy_command archpolicy/system/main.cpp)
set_target_properties(archpolicy_command PROPERTIES OUTPUT_NAME archpolicy RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_libraries(archpolicy_command PRIVATE archpolicy_inspector)

if(ARCHPOLICY_BUILD_FUZZER)
  target_compile_options(archpolicy_inspector PUBLIC -g -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all)
  target_link_options(archpolicy_inspector PUBLIC -fsanitize=address,undefined)
  add_executable(fuzz_inspect ${PROJECT_SOURCE_DIR}/tests/inspect/fuzz.cpp)
  target_link_libraries(fuzz_inspect PRIVATE archpolicy_inspector)
  target_link_options(fuzz_inspect PRIVATE -fsanitize=fuzzer)
endif()
