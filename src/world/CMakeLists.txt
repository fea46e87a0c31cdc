worldfarm_add_module(world
  DEPENDS hydrology
  SOURCES
    world.cpp
    world_view.cpp)
