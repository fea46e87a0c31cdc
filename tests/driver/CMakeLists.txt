worldfarm_add_tests(driver
  export_scheduler_test.cpp
  run_test.cpp)
