worldfarm_add_tests(farm
  farm_test.cpp
  options_test.cpp
  seed_list_test.cpp)
