# An overlay port: it installs the checkout that holds it.
get_filename_component(SOURCE_PATH "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
if(NOT EXISTS "${SOURCE_PATH}/include/archpolicy/arch.hpp")
  message(FATAL_ERROR "This port must stay in archpolicy's checkout: use --overlay-ports=CHECKOUT/ports")
endif()

set(VCPKG_BUILD_TYPE release)  # Header-only.
vcpkg_cmake_configure(SOURCE_PATH "${SOURCE_PATH}" OPTIONS -DARCHPOLICY_BUILD_TESTS=OFF -DARCHPOLICY_BUILD_EXAMPLES=OFF)
vcpkg_cmake_install()

file(REMOVE "${CURRENT_PACKAGES_DIR}/share/${PORT}/LICENSE")
vcpkg_install_copyright(FILE_LIST "${SOURCE_PATH}/LICENSE")
file(INSTALL "${CMAKE_CURRENT_LIST_DIR}/usage" DESTINATION "${CURRENT_PACKAGES_DIR}/share/${PORT}")
