worldfarm_add_tests(grid
  grid_test.cpp
  instruction_set_test.cpp
  math_test.cpp
  sweep_test.cpp)
