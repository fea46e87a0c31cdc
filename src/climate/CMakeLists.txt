worldfarm_add_module(climate
  DEPENDS tectonics
  SOURCES
    circulation.cpp
    coarse_relief.cpp
    geography.cpp
    lattice.cpp
    relief_fields.cpp
    seasons.cpp
    transport.cpp
    weather.cpp
    winds.cpp)
worldfarm_assume_finite_math(weather.cpp)
