worldfarm_add_tests(settings
  settings_test.cpp)
