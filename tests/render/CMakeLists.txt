worldfarm_add_tests(render
  gazetteer_test.cpp
  image_output_test.cpp
  picture_test.cpp
  png_test.cpp)
