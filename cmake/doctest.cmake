find_package(doctest REQUIRED)
