# Writes each C++ block of docs/extending.md to snippet_N.inc, in order, for the test to include.
set(page ${PROJECT_SOURCE_DIR}/docs/extending.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} remaining)
set(snippet_count 0)
while(remaining MATCHES "```cpp\n([^`]*)```(.*)")
  set(remaining "${CMAKE_MATCH_2}")
  math(EXPR snippet_count "${snippet_count} + 1")
  file(CONFIGURE OUTPUT snippet_${snippet_count}.inc CONTENT "${CMAKE_MATCH_1}" @ONLY)
endwhile()
if(NOT snippet_count EQUAL 4)
  message(FATAL_ERROR "${page} has ${snippet_count} C++ blocks, but extending_test.cpp includes 4")
endif()

worldfarm_add_tests(docs extending_test.cpp)
target_include_directories(docs_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR}
                                              ${PROJECT_SOURCE_DIR}/src/formats)
