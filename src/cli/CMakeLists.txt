worldfarm_add_module(cli STANDALONE
  DEPENDS farm slurm
  LIBRARIES Boost::program_options nlohmann_json::nlohmann_json
  SOURCES
    arguments.cpp
    batch_job.cpp
    command.cpp
    console.cpp
    error_report.cpp
    export_command.cpp
    farm_command.cpp
    farm_request.cpp
    find_command.cpp
    formats_command.cpp
    help.cpp
    help_command.cpp
    info_command.cpp
    launch_check.cpp
    main.cpp
    module_loader.cpp
    reference.cpp
    run_command.cpp
    run_plan.cpp
    serve_command.cpp
    submission.cpp
    submission_staging.cpp
    submit_command.cpp
    supervise_command.cpp
    tergen_command.cpp
    thread_runtime.cpp
    verify_command.cpp)
# `serve` uses only the interface of the web module, which is loaded at run time.
target_include_directories(worldfarm_cli PRIVATE ${worldfarm_module_include_root}/web)
file(RELATIVE_PATH module_dir /${CMAKE_INSTALL_BINDIR} /${worldfarm_module_install_dir})
set_source_files_properties(module_loader.cpp PROPERTIES COMPILE_DEFINITIONS WORLDFARM_MODULE_DIR="${module_dir}")
