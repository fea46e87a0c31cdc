worldfarm_add_tests(climate
  coarse_relief_test.cpp
  invariance_test.cpp
  koppen_test.cpp
  realism_test.cpp
  seasons_test.cpp)
