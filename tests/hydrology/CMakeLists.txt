worldfarm_add_tests(hydrology
  coastal_landforms_test.cpp
  depression_filling_test.cpp
  drainage_test.cpp
  seas_test.cpp)
