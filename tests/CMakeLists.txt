find_package(GTest REQUIRED)
include(GoogleTest)

set(timeout_factor 1)
if(WORLDFARM_SANITIZE)
  set(timeout_factor 10)
endif()
math(EXPR test_timeout_s "300 * ${timeout_factor}")

add_library(test_support STATIC support/ranks.cpp support/shell.cpp)
# Tests may include a module's private headers, as "MODULE/header.hpp".
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_support PUBLIC worldfarm GTest::gmock)
set_property(SOURCE support/shell.cpp PROPERTY COMPILE_DEFINITIONS
             WORLDFARM_PROGRAM="$<TARGET_FILE:worldfarm-cli>"
             WORLDFARM_SOURCE="${PROJECT_SOURCE_DIR}" WORLDFARM_TIMEOUT_FACTOR=${timeout_factor})

# Defines the GoogleTest program NAME_tests from the given sources. Its tests have the label NAME.
function(worldfarm_add_tests name)
  add_executable(${name}_tests ${ARGN})
  target_link_libraries(${name}_tests PRIVATE test_support GTest::gtest_main)
  set_target_properties(${name}_tests PROPERTIES UNITY_BUILD ${WORLDFARM_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  target_compile_options(${name}_tests PRIVATE -Wno-subobject-linkage)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
                       PROPERTIES LABELS ${name} TIMEOUT ${test_timeout_s})
endfunction()

foreach(directory IN ITEMS
    catalog classify cli climate docs driver farm faults formats freeciv fuzz grid hydrology
    install launch parallel released relief render scaling settings simulation slurm stencil
    storage tectonics web)
  add_subdirectory(${directory})
endforeach()
