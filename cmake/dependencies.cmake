# Finds what the library links, for its own build and for find_package(worldfarm).
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options iostreams)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(GIF REQUIRED)
find_package(HDF5 REQUIRED COMPONENTS C)

find_package(PkgConfig REQUIRED)
pkg_check_modules(WORLDFARM_CODECS REQUIRED IMPORTED_TARGET
                  libxxhash libdeflate libisal zlib libpng libtiff-4)
pkg_check_modules(WORLDFARM_SQLITE REQUIRED IMPORTED_TARGET sqlite3)
pkg_check_modules(WORLDFARM_CAIRO REQUIRED IMPORTED_TARGET cairo cairo-ft freetype2)
