worldfarm_add_module(driver
  DEPENDS settings
  LIBRARIES nlohmann_json::nlohmann_json PkgConfig::WORLDFARM_CODECS
  SOURCES
    checkpoint_directory.cpp
    cost_model.cpp
    directory_claim.cpp
    directory_record.cpp
    estimate.cpp
    export.cpp
    export_scheduler.cpp
    flag_overrides.cpp
    output_writer.cpp
    outputs.cpp
    plan.cpp
    progress_monitor.cpp
    record_migration.cpp
    recorded_output.cpp
    round_loop.cpp
    run.cpp
    run_directory.cpp
    run_info.cpp
    run_timings.cpp
    scenario_world.cpp
    stop_signals.cpp
    stored_world.cpp
    thread_count.cpp
    verify.cpp)
