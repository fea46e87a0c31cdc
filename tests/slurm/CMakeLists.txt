worldfarm_add_tests(slurm
  cluster_test.cpp
  job_sizing_test.cpp
  pending_reason_test.cpp
  subprocess_test.cpp)

add_library(stall_rename MODULE stall_rename.cpp)
add_dependencies(slurm_tests stall_rename)
target_compile_definitions(slurm_tests PRIVATE STALL_RENAME_LIBRARY="$<TARGET_FILE:stall_rename>")
