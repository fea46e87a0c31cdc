worldfarm_add_tests(classify
  terrain_test.cpp)
