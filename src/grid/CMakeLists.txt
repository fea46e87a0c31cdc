worldfarm_add_module(grid
  DEPENDS util execution
  SOURCES
    field.cpp
    geometry.cpp
    grid.cpp
    sweep.cpp
    wrapped_box.cpp)
