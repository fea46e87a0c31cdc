worldfarm_add_tests(launch
  launch_test.cpp)
