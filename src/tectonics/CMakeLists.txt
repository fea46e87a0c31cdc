worldfarm_add_module(tectonics
  DEPENDS math parallel stencil
  SOURCES
    drift.cpp
    hotspots_and_impacts.cpp
    initial_crust.cpp
    landform_classification.cpp
    orogeny.cpp
    plates.cpp
    sea_floor.cpp)
worldfarm_assume_finite_math(orogeny.cpp)
