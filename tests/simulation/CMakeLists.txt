worldfarm_add_tests(simulation
  golden_test.cpp
  state_test.cpp
  world_test.cpp)
