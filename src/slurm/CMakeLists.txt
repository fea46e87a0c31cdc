worldfarm_add_module(slurm
  DEPENDS driver
  SOURCES
    current_job.cpp
    job_script.cpp
    job_sizing.cpp
    job_state.cpp
    launcher.cpp
    partition.cpp
    pending_reason.cpp
    submission.cpp
    subprocess.cpp
    supervisor.cpp)

# The templates of `worldfarm submit` are the same scripts that users can copy.
foreach(command IN ITEMS run resume refine export farm)
  worldfarm_embed(slurm ${command}_sbatch ${PROJECT_SOURCE_DIR}/jobs/${command}.sbatch)
endforeach()
