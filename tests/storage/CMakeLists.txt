worldfarm_add_tests(storage
  atomic_files_test.cpp
  checkpoints_test.cpp
  samples_test.cpp
  world_file_test.cpp)
target_link_libraries(storage_tests PRIVATE HDF5::HDF5)
