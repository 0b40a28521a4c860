include(../architectures/python.cmake)

archpolicy_add_python_test(layers test_layers.py)
