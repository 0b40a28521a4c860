# The wheel: an install prefix with the command, inside the Python package. See pyproject.toml.
cmake_minimum_required(VERSION 3.25)
project(archpolicy_wheel LANGUAGES CXX)
option(ARCHPOLICY_BUNDLE_LIBRARIES "Put the command's libraries and their licences into the wheel (needs dpkg)" ON)

set(ARCHPOLICY_BUILD_TOOLS ON)
set(ARCHPOLICY_INSTALL ON)
add_subdirectory(.. archpolicy)
if(ARCHPOLICY_BUNDLE_LIBRARIES)
  include(bundle.cmake)
endif()
