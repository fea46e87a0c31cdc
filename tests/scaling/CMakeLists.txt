# With the real MPI, so that it keeps working. The Makefile beside it builds it for SimGrid.
add_executable(scaling-benchmark ${CMAKE_CURRENT_LIST_DIR}/benchmark.cpp)
target_link_libraries(scaling-benchmark PRIVATE worldfarm)
add_test(NAME scaling.BenchmarkReportsItsSweepCount COMMAND scaling-benchmark 64 1)
set_tests_properties(scaling.BenchmarkReportsItsSweepCount PROPERTIES LABELS scaling
                     PASS_REGULAR_EXPRESSION "\"sweeps\": [1-9]")
