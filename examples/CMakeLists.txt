# A project of its own that uses the library: installed, or fetched with -DWORLDFARM_GIT=URL.
cmake_minimum_required(VERSION 4.4)
project(first-world LANGUAGES CXX)

if(WORLDFARM_GIT)
  include(FetchContent)
  FetchContent_Declare(worldfarm GIT_REPOSITORY ${WORLDFARM_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(worldfarm)
elseif(NOT TARGET worldfarm::worldfarm)
  find_package(worldfarm 0.1 REQUIRED)
endif()

add_executable(first-world first_world.cpp)
target_link_libraries(first-world PRIVATE worldfarm::worldfarm)
