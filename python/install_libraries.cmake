# Run at install time. Copies the shared libraries of `command` into lib/, and into `licences` the terms of those and
# of the files in `linked_in`.
cmake_policy(VERSION 3.25)
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${command}" RESOLVED_DEPENDENCIES_VAR libraries
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so")

file(MAKE_DIRECTORY "${CMAKE_INSTALL_PREFIX}/lib" "${licences}")
file(WRITE "${licences}/README.txt" [[
The archpolicy command uses the libraries below, unmodified. Each has its own terms, in the file named beside it.
The licences that those files cite from /usr/share/common-licenses are in this folder too.

Those in archpolicy/lib are loaded at run time, and you may replace them with other builds. That includes libelf and
Nettle, which are used under the GNU Lesser General Public License, version 3. The complete source of each is the
source package named beside it, which `apt-get source NAME=VERSION` fetches on this system:
]])
cmake_host_system_information(RESULT system QUERY DISTRIB_PRETTY_NAME)
file(APPEND "${licences}/README.txt" "${system}\n\n")

foreach(path IN LISTS libraries linked_in)
  cmake_path(GET path FILENAME name)
  file(REAL_PATH "${path}" real)
  if(path IN_LIST libraries)
    file(COPY_FILE "${real}" "${CMAKE_INSTALL_PREFIX}/lib/${name}")
  endif()

  # dpkg knows a file of /usr/lib by that path or by /lib.
  string(REGEX REPLACE "^/usr/" "/" tail "${real}")
  execute_process(COMMAND "${dpkg_query}" --search "/usr${tail}" "${tail}" OUTPUT_VARIABLE owner ERROR_QUIET)
  if(NOT owner MATCHES "^(([^:]+)[^ ]*): ")
    message(FATAL_ERROR "No package owns ${real}, so its licence is unknown. To bundle nothing, give pip "
                        "-C cmake.define.ARCHPOLICY_BUNDLE_LIBRARIES=OFF")
  endif()
  set(package ${CMAKE_MATCH_2})
  execute_process(COMMAND "${dpkg_query}" --show [[--showformat=${source:Package}=${source:Version}]] ${CMAKE_MATCH_1}
    OUTPUT_VARIABLE source COMMAND_ERROR_IS_FATAL ANY)
  file(APPEND "${licences}/README.txt" "${name}: ${package}.txt, from ${source}\n")

  file(READ /usr/share/doc/${package}/copyright terms)
  file(WRITE "${licences}/${package}.txt" "${terms}")
  string(REGEX MATCHALL "/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]" cited "${terms}")
  # The LGPL is a set of additions to the GPL.
  foreach(licence IN LISTS cited ITEMS /usr/share/common-licenses/LGPL-3 /usr/share/common-licenses/GPL-3)
    cmake_path(GET licence FILENAME licence_name)
    file(COPY_FILE ${licence} "${licences}/${licence_name}")
  endforeach()
endforeach()
