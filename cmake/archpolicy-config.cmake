# What find_package(archpolicy) loads. It enables no language and looks for no other package.
if(CMAKE_VERSION VERSION_LESS 3.25)
  set(archpolicy_FOUND FALSE)
  set(archpolicy_NOT_FOUND_MESSAGE "archpolicy needs CMake 3.25 or later")
  return()
elseif(archpolicy_FIND_COMPONENTS)
  set(archpolicy_FOUND FALSE)
  set(archpolicy_NOT_FOUND_MESSAGE "archpolicy has no components: leave out '${archpolicy_FIND_COMPONENTS}'")
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/archpolicy-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/adopt.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/architectures.cmake")
