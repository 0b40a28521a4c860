# The `archpolicy` command. It needs no CUDA toolkit to build, and no toolkit or driver to start.
find_package(PkgConfig REQUIRED)
pkg_check_modules(ARCHPOLICY_FORMATS REQUIRED IMPORTED_TARGET libarchive liblz4 libzstd)
find_package(nlohmann_json 3.10 REQUIRED)
option(ARCHPOLICY_BUILD_FUZZER "Build fuzz_inspect, and the command under its sanitizers (Clang only)" OFF)

# A version 12.4 becomes {12, 4}, and each row of a list a pair of braces around its fields.
include(${PROJECT_SOURCE_DIR}/cmake/architectures/releases.cmake)
foreach(name IN ITEMS releases sm_toolkits first_driver_with_zstd retired_sms last_driver_for_retired_sms)
  set(rows ${archpolicy_${name}})
  list(TRANSFORM rows REPLACE "([0-9]+)\\.([0-9]+)" "{\\1, \\2}")
  list(TRANSFORM rows REPLACE ":$" ":{}")
  list(TRANSFORM rows REPLACE "^.+:.+$" "{\\0}")
  list(TRANSFORM rows REPLACE ":" ", ")
  list(JOIN rows ", " ${name})
endforeach()
list(TRANSFORM archpolicy_generations REPLACE "^(.+)=([^+]+).*$" "{\"\\1\", {\\2}}" OUTPUT_VARIABLE generations)
list(TRANSFORM generations REPLACE "([0-9]+)\\.([0-9]+)" "{\\1, \\2}")
list(JOIN generations ", " generations)
configure_file(archpolicy/release_table.hpp.in generated/release_table.hpp @ONLY)

add_library(archpolicy_inspector STATIC
  archpolicy/code.cpp archpolicy/coff.cpp archpolicy/elf.cpp archpolicy/fatbin.cpp archpolicy/file.cpp
  archpolicy/format.cpp archpolicy/gpu_list.cpp archpolicy/inspection.cpp archpolicy/judge.cpp archpolicy/library.cpp
  archpolicy/package.cpp archpolicy/releases.cpp archpolicy/selection.cpp archpolicy/walk.cpp
  archpolicy/demands.cpp archpolicy/gpu_name.cpp archpolicy/models.cpp archpolicy/words.cpp archpolicy/ar.cpp archpolicy/embedded.cpp)
target_include_directories(archpolicy_inspector PUBLIC archpolicy PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(archpolicy_inspector PUBLIC archpolicy::archpolicy PkgConfig::ARCHPOLICY_FORMATS)
target_compile_options(archpolicy_inspector PUBLIC -Wall -Wextra -Wpedantic)

add_executable(archpolicy_command
  archpolicy/device.cpp archpolicy/main.cpp archpolicy/print_check.cpp archpolicy/print_json.cpp
  archpolicy/print_text.cpp archpolicy/table.cpp archpolicy/terminal.cpp)
set_target_properties(archpolicy_command PROPERTIES OUTPUT_NAME archpolicy RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_compile_definitions(archpolicy_command PRIVATE ARCHPOLICY_VERSION_TEXT="${PROJECT_VERSION}")
target_link_libraries(archpolicy_command PRIVATE archpolicy_inspector nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

if(ARCHPOLICY_BUILD_FUZZER)
  target_compile_options(archpolicy_inspector PUBLIC -g -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all)
  target_link_options(archpolicy_inspector PUBLIC -fsanitize=address,undefined)
  add_executable(fuzz_inspect ${PROJECT_SOURCE_DIR}/tests/inspect/fuzz.cpp)
  target_link_libraries(fuzz_inspect PRIVATE archpolicy_inspector)
  target_link_options(fuzz_inspect PRIVATE -fsanitize=fuzzer)
endif()
