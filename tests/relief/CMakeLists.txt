worldfarm_add_tests(relief
  methods_test.cpp
  pangaea_test.cpp
  rules_file_test.cpp)
