worldfarm_add_module(math
  DEPENDS grid
  SOURCES
    latitude_samples.cpp
    noise.cpp)
worldfarm_assume_finite_math(noise.cpp)
