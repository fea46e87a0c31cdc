cmake_minimum_required(VERSION 4.4)
project(worldfarm VERSION 0.2.0 DESCRIPTION "Believable planets from plates, weather and rivers"
        LANGUAGES C CXX)

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "worldfarm requires GCC 16 or later, but ${CMAKE_CXX_COMPILER} is "
          "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}; see docs/install.md")
endif()

option(WORLDFARM_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(WORLDFARM_WERROR "Treat warnings as errors" OFF)
option(WORLDFARM_SANITIZE "Build with the address and undefined-behavior sanitizers" OFF)
option(WORLDFARM_QUICK_START "Link some libraries statically, to shorten the program's start" ON)
option(WORLDFARM_UNITY "Compile each module as one translation unit" ON)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(NOT PROJECT_IS_TOP_LEVEL)
  # A project that fetches this one may have no build type, or flags that would change a world.
  add_compile_options($<$<CONFIG:>:-O2> -fno-fast-math)
endif()

# These keep every bit of a world the same on every machine, and let the kernels vectorize.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math -fopenmp-simd
                    -Wall -Wextra -Wshadow $<$<BOOL:${WORLDFARM_WERROR}>:-Werror>)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_compile_options(-mprefer-vector-width=512)
endif()
if(WORLDFARM_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -O1 -g1
                      -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()
add_link_options(LINKER:--as-needed)

include(GNUInstallDirs)
set(worldfarm_module_install_dir ${CMAKE_INSTALL_LIBDIR}/worldfarm)
file(RELATIVE_PATH worldfarm_module_relative_dir
     /${CMAKE_INSTALL_BINDIR} /${worldfarm_module_install_dir})
include(cmake/dependencies.cmake)
include(cmake/embed.cmake)

add_library(worldfarm STATIC)
add_library(worldfarm::worldfarm ALIAS worldfarm)
target_compile_features(worldfarm PUBLIC cxx_std_23)
target_include_directories(worldfarm PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                            $<INSTALL_INTERFACE:include>)
# Some arithmetic is inline in the headers, and must round in a user's program as it does here.
target_compile_options(worldfarm INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>)
target_link_libraries(worldfarm PUBLIC MPI::MPI_CXX OpenMP::OpenMP_CXX nlohmann_json::nlohmann_json)

include(cmake/modules.cmake)
include(cmake/program.cmake)
if(WORLDFARM_SANITIZE)
  set(sanitizer_defaults ${PROJECT_SOURCE_DIR}/cmake/sanitizer_defaults.cpp)
  target_sources(worldfarm INTERFACE $<BUILD_INTERFACE:${sanitizer_defaults}>)
  target_sources(worldfarm-cli PRIVATE ${sanitizer_defaults})
  target_link_libraries(worldfarm-cli PRIVATE MPI::MPI_CXX)
endif()

if(WORLDFARM_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
endif()
