// Library rows with random statistics, for which no world is simulated.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "worldfarm/catalog/library_header.hpp"
#include "worldfarm/catalog/shards.hpp"
#include "worldfarm/grid/random.hpp"

namespace worldfarm::test {

/// `continents` is `id % 10`; the other statistics are uniform in [0, 1).
inline catalog::Row make_synthetic_row(const catalog::LibraryHeader& header, std::int64_t id,
                                       catalog::WorldStatus status = catalog::WorldStatus::kept) {
  catalog::Row row{.id = id, .status = status, .digest = "00000000000000ab"};
  const Random random(id, "figures");
  for (const std::string& name : header.statistic_names) {
    row.statistics.push_back(name == "continents" ? double(id % 10)
                                                  : random.unit(std::ssize(row.statistics)));
  }
  return row;
}

/// Writes a new shard with the ids from `first_id` to `last_id`, inclusive.
inline void write_synthetic_shard(const std::filesystem::path& library,
                                  const catalog::LibraryHeader& header, std::int64_t first_id,
                                  std::int64_t last_id) {
  catalog::ShardWriter writer(library, header.identity.settings_id);
  for (std::int64_t id = first_id; id <= last_id; ++id)
    writer.append_row(make_synthetic_row(header, id), header.statistic_count());
}

}  // namespace worldfarm::test
