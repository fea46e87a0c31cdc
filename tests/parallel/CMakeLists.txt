worldfarm_add_tests(parallel
  communicator_test.cpp
  connected_components_test.cpp
  disjoint_sets_test.cpp
  domain_decomposition_test.cpp
  load_balance_test.cpp
  quantile_test.cpp)
target_link_libraries(parallel_tests PRIVATE MPI::MPI_CXX)
