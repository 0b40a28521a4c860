# cmake -DPRINTER=... -DPAGE=... [-DUPDATE=ON] -P check_docs.cmake: the page ends with what the printer prints.
execute_process(COMMAND ${PRINTER} OUTPUT_VARIABLE tables COMMAND_ERROR_IS_FATAL ANY)
file(READ ${PAGE} page)
string(REGEX REPLACE "## Limits\n.*" "" prose "${page}")
if(UPDATE)
  file(WRITE ${PAGE} "${prose}${tables}")
elseif(NOT page STREQUAL "${prose}${tables}")
  message(FATAL_ERROR "${PAGE} does not match the table. Build the target update_tables_doc.")
endif()
