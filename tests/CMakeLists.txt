add_subdirectory(support)
add_subdirectory(dispatch)
add_subdirectory(arch)
add_subdirectory(headers)
