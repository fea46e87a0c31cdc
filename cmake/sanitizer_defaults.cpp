// Part of every program that is built with sanitizers: suppresses the leaks of Open MPI and
// HDF5. The definitions are weak, since a program may get them from more than one target.
#include <mpi.h>
#include <sanitizer/lsan_interface.h>

extern "C" {

[[gnu::weak]] const char* __lsan_default_options() { return "print_suppressions=0"; }

/// Open MPI's launcher thread and its TCP connections, and HDF5 1.10's object headers, which
/// H5O_protect leaks if their checksum fails. That frame is not in the fast unwinder's stack trace.
[[gnu::weak]] const char* __lsan_default_suppressions() {
  return "leak:/pmix\nleak:libpmix.so\nleak:mca_btl_tcp\nleak:libhdf5\n";
}

/// Plug-ins stay loaded, so that their leaks have symbols for the suppressions to match.
[[gnu::weak]] int dlclose(void* /*handle*/) { return 0; }

/// Open MPI never frees much of what these allocate, itself or through other libraries.
[[gnu::weak]] int MPI_Init(int* argc, char*** argv) {
  const __lsan::ScopedDisabler disabler;
  return PMPI_Init(argc, argv);
}

[[gnu::weak]] int MPI_Init_thread(int* argc, char*** argv, int required, int* provided) {
  const __lsan::ScopedDisabler disabler;
  return PMPI_Init_thread(argc, argv, required, provided);
}

[[gnu::weak]] int MPI_Finalize() {
  const __lsan::ScopedDisabler disabler;
  return PMPI_Finalize();
}
}
