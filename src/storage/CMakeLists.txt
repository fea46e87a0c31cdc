worldfarm_add_module(storage
  DEPENDS simulation
  LIBRARIES HDF5::HDF5 PkgConfig::WORLDFARM_CODECS
  SOURCES
    checkpoint_directory.cpp
    checkpoint_file.cpp
    checkpoint_format_1.cpp
    checkpoint_reader.cpp
    checkpoint_verification.cpp
    checkpoint_writer.cpp
    checkpoints.cpp
    chunked_dataset.cpp
    collective_file.cpp
    field_writer.cpp
    hdf5.cpp
    world_reader.cpp
    world_verifier.cpp
    world_writer.cpp)
