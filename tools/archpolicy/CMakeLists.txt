# All of the command but its entry, codec.hpp and package.hpp. Those come from system/, or in the wheel from Python.

# A version 12.4 becomes {12, 4}, and each row of a list a pair of braces around its fields.
include(${archpolicy_SOURCE_DIR}/cmake/architectures/releases.cmake)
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
configure_file(release_table.hpp.in generated/release_table.hpp @ONLY)

add_library(archpolicy_inspector STATIC
  ar.cpp code.cpp coff.cpp command_line.cpp demands.cpp device.cpp elf.cpp embedded.cpp fatbin.cpp file.cpp format.cpp
  gpu_list.cpp gpu_name.cpp inspection.cpp judge.cpp library.cpp models.cpp print_check.cpp print_json.cpp
  print_text.cpp releases.cpp selection.cpp table.cpp terminal.cpp walk.cpp words.cpp)
target_include_directories(archpolicy_inspector PUBLIC . PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_compile_definitions(archpolicy_inspector PRIVATE ARCHPOLICY_VERSION_TEXT="${PROJECT_VERSION}")
target_link_libraries(archpolicy_inspector
  PUBLIC archpolicy::archpolicy PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_compile_options(archpolicy_inspector PUBLIC -Wall -Wextra -Wpedantic)
