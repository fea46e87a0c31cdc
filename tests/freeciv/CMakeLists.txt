worldfarm_add_tests(freeciv
  export_test.cpp
  import_test.cpp
  server_test.cpp)
