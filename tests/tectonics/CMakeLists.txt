worldfarm_add_tests(tectonics
  drift_kernel_test.cpp
  orogeny_kernel_test.cpp
  tectonics_test.cpp)
