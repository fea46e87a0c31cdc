worldfarm_add_module(catalog
  DEPENDS driver
  LIBRARIES nlohmann_json::nlohmann_json PkgConfig::WORLDFARM_CODECS PkgConfig::WORLDFARM_SQLITE
  SOURCES
    columns.cpp
    conditions.cpp
    damage.cpp
    directory_queries.cpp
    filter.cpp
    in_memory_run.cpp
    index_checksum.cpp
    index_database.cpp
    library.cpp
    library_header.cpp
    library_header_json.cpp
    library_index.cpp
    listing.cpp
    shard_identity.cpp
    shards.cpp
    sqlite.cpp
    verify.cpp)
