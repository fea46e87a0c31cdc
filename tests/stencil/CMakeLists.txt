worldfarm_add_tests(stencil
  executor_test.cpp
  runoff_kernel_test.cpp
  runoff_test.cpp
  weather_kernel_test.cpp
  weather_test.cpp)
