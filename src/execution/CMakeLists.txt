worldfarm_add_module(execution
  DEPENDS util
  SOURCES
    simd.cpp)

# The library links the OpenMP runtime directly; the program loads it as worldfarm-openmp.so.
add_library(worldfarm_openmp OBJECT openmp_runtime.cpp)
set_target_properties(worldfarm_openmp PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(worldfarm_openmp PRIVATE worldfarm_execution OpenMP::OpenMP_CXX)
target_sources(worldfarm PRIVATE linked_runtime.cpp $<TARGET_OBJECTS:worldfarm_openmp>)
