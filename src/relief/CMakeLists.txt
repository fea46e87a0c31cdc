worldfarm_add_module(relief
  DEPENDS hydrology
  SOURCES
    averaging.cpp
    blend.cpp
    continent_plan.cpp
    diamond_square.cpp
    earthly_heights.cpp
    lattice.cpp
    noise.cpp
    pangaea.cpp
    relief.cpp)
