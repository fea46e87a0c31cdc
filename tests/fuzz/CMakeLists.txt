worldfarm_add_tests(fuzz
  parsers_test.cpp)
