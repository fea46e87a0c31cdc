worldfarm_add_tests(catalog
  filter_test.cpp
  library_test.cpp)

# Generates the input of the `find` benchmark in docs/libraries.md.
add_executable(write_synthetic_library write_synthetic_library.cpp)
target_link_libraries(write_synthetic_library PRIVATE test_support)
