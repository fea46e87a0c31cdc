worldfarm_add_module(settings
  DEPENDS formats
  LIBRARIES Boost::headers tomlplusplus::tomlplusplus
  SOURCES
    csv.cpp
    export_options.cpp
    farm_keys.cpp
    format_keys.cpp
    freeciv_keys.cpp
    keys.cpp
    manifest.cpp
    map_keys.cpp
    range.cpp
    relief_import.cpp
    relief_keys.cpp
    relief_rules.cpp
    run_keys.cpp
    settings.cpp
    simulation_config.cpp
    slurm_keys.cpp
    toml_string.cpp
    values.cpp
    world_keys.cpp)
set_source_files_properties(settings.cpp PROPERTIES COMPILE_DEFINITIONS WORLDFARM_VERSION="${PROJECT_VERSION}")
