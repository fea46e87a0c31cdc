worldfarm_add_module(refinement
  DEPENDS world
  SOURCES
    rivers.cpp
    upsample.cpp
    window.cpp)
