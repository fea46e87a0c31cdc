worldfarm_add_module(parallel
  DEPENDS grid
  LIBRARIES MPI::MPI_CXX
  SOURCES
    communication_plan.cpp
    communicator.cpp
    connected_components.cpp
    domain_decomposition.cpp
    load_balance.cpp
    persistent_requests.cpp
    quantile.cpp
    tiling.cpp)
