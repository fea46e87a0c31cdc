worldfarm_add_module(farm
  DEPENDS catalog
  SOURCES
    estimate.cpp
    farm.cpp
    farm_context.cpp
    large_worlds.cpp
    seed_list.cpp
    small_worlds.cpp
    work_tracker.cpp
    worker_pool.cpp)
