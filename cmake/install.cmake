# The install rules. No installed file names the prefix, so the package can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package_dir ${CMAKE_INSTALL_DATADIR}/archpolicy)

install(DIRECTORY include/ kernels/ TYPE INCLUDE)
set_target_properties(archpolicy_kernels PROPERTIES EXPORT_NAME kernels)
install(TARGETS archpolicy archpolicy_kernels EXPORT archpolicy-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT archpolicy-targets NAMESPACE archpolicy:: DESTINATION ${package_dir})

write_basic_package_version_file(archpolicy-config-version.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(DIRECTORY cmake/adopt cmake/architectures DESTINATION ${package_dir})
install(FILES cmake/archpolicy-config.cmake ${PROJECT_BINARY_DIR}/archpolicy-config-version.cmake
              cmake/adopt.cmake cmake/architectures.cmake cmake/gencode.cmake LICENSE
        DESTINATION ${package_dir})

# The tuner is source, which its command builds for the card at hand.
install(DIRECTORY tools/retune DESTINATION ${package_dir} USE_SOURCE_PERMISSIONS)

if(ARCHPOLICY_BUILD_TOOLS)
  install(TARGETS archpolicy_command)
endif()
