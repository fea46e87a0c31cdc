# Loading fifty shared libraries would be a large part of a small run (docs/performance.md). So the
# program, but not the library, links some of them statically; --as-needed then drops the shared
# versions and their dependencies, such as curl and X11. Image decoders stay shared, so that they get
# security updates. The dependencies of a static library differ between systems, so this applies
# only where it is tested: to Debian 12's own libraries.
cmake_host_system_information(RESULT system QUERY DISTRIB_ID DISTRIB_VERSION_ID)
set(system_dir /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE})
if(NOT system STREQUAL "debian;12" OR NOT HDF5_C_LIBRARY_hdf5 MATCHES "^${system_dir}/"
   OR NOT WORLDFARM_CAIRO_cairo_LIBDIR STREQUAL system_dir OR NOT Boost_VERSION MATCHES "^1.74")
  return()
endif()

string(REGEX REPLACE "\\.so$" ".a" archives ${HDF5_C_LIBRARY_hdf5})
foreach(name IN ITEMS sz aec cairo pixman-1 fontconfig expat sqlite3 gif boost_program_options)
  list(APPEND archives ${system_dir}/lib${name}.a)
endforeach()
target_link_libraries(worldfarm-cli PRIVATE ${archives})
# The other libraries are on the loader's default path, and a run path would slow each search.
if(MPI_mpi_LIBRARY MATCHES "^${system_dir}/")
  set_target_properties(worldfarm-cli PROPERTIES INSTALL_RPATH_USE_LINK_PATH OFF)
endif()
