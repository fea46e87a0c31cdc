worldfarm_add_module(stencil
  DEPENDS grid
  SOURCES
    row_sweep.cpp)
