worldfarm_add_tests(cli
  commands_test.cpp
  startup_test.cpp)
