worldfarm_add_module(classify
  DEPENDS world
  SOURCES
    circumnavigation.cpp
    classify.cpp
    flow_network.cpp
    land.cpp
    places.cpp
    places_features.cpp
    places_names.cpp
    places_towns.cpp
    rivers.cpp
    statistics.cpp
    water.cpp)
