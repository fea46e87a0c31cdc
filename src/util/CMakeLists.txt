worldfarm_add_module(util
  SOURCES
    directory_lock.cpp
    file_descriptor.cpp
    file_error.cpp
    files.cpp
    text.cpp)
