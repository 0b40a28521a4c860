add_executable(hello hello.cu)
target_link_libraries(hello PRIVATE archpolicy::archpolicy archpolicy_warnings)
