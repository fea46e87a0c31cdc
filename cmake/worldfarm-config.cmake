enable_language(C)  # HDF5 is found by way of its C compiler
include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/worldfarm-targets.cmake)
