include(../architectures/python.cmake)

archpolicy_add_python_test(docs_quotes test_quotes.py)
archpolicy_add_python_test(docs_reference test_reference.py)
if(Python3_FOUND)
  add_test(NAME docs_figures COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/benchmarks/report --check)
else()
  archpolicy_add_skipped_test(docs_figures "no Python 3")
endif()

archpolicy_return_unless_all(docs_code)
archpolicy_add_build_test(docs_code project)
