include(../architectures/python.cmake)

archpolicy_add_python_test(release_namespace test_namespace.py)
