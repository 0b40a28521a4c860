# Makes the command independent of the system's libraries, other than the C and C++ runtimes.
find_program(DPKG_QUERY dpkg-query)
if(NOT DPKG_QUERY)
  message(FATAL_ERROR "The licences of the bundled libraries come from dpkg, which this system lacks. To use the "
                      "system's own libraries, give pip -C cmake.define.ARCHPOLICY_BUNDLE_LIBRARIES=OFF")
endif()

# The shared libarchive would bring libxml2 and 30 MB of ICU, for a format that is not read. So it alone is linked
# statically. The others stay files that a user can replace, as the LGPL of libelf and Nettle asks.
find_library(LIBARCHIVE libarchive.a HINTS ${ARCHPOLICY_FORMATS_LIBRARY_DIRS} REQUIRED)
set(shared ${ARCHPOLICY_FORMATS_STATIC_LIBRARIES})
list(REMOVE_ITEM shared archive acl xml2)  # Only the writer to disk and the xar format use those two.
get_property(links TARGET archpolicy_inspector PROPERTY INTERFACE_LINK_LIBRARIES)
list(REMOVE_ITEM links PkgConfig::ARCHPOLICY_FORMATS)
set_property(TARGET archpolicy_inspector PROPERTY INTERFACE_LINK_LIBRARIES ${links} ${LIBARCHIVE} ${shared})
# The older kind of search path also serves the libraries' own dependencies, and comes before LD_LIBRARY_PATH.
target_link_options(archpolicy_command PRIVATE LINKER:--as-needed,--disable-new-dtags)
set_target_properties(archpolicy_command PROPERTIES INSTALL_RPATH $ORIGIN/../lib)

find_file(NLOHMANN_JSON nlohmann/json.hpp REQUIRED)
install(CODE "
  set(command [[$<TARGET_FILE:archpolicy_command>]])
  set(linked_in [[${LIBARCHIVE};${NLOHMANN_JSON}]])
  set(licences [[${SKBUILD_METADATA_DIR}/licenses/bundled]])
  set(dpkg_query [[${DPKG_QUERY}]])")
install(SCRIPT install_libraries.cmake)
