worldfarm_add_module(hydrology
  DEPENDS climate
  SOURCES
    breaching.cpp
    coastal_landforms.cpp
    depression_filling.cpp
    depressions.cpp
    drainage.cpp
    flow_accumulation.cpp
    lakes.cpp
    runoff.cpp
    seas.cpp)
worldfarm_assume_finite_math(runoff.cpp)
