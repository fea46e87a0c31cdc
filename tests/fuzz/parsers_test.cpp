// Each parser returns a result or throws its documented error, for any mutation of a valid input.
// WORLDFARM_FUZZ=100 multiplies the trial count by 100, which suits a build with sanitizers.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <format>
#include <print>

#include "farm/seed_list.hpp"
#include "formats/freeciv/scenario.hpp"
#include "formats/table.hpp"
#include "storage/checkpoint_file.hpp"
#include "storage/checkpoint_format_1.hpp"
#include "support/shell.hpp"
#include "worldfarm/catalog/filter.hpp"
#include "worldfarm/catalog/library_index.hpp"
#include "worldfarm/farm/farm.hpp"
#include "worldfarm/formats/freeciv.hpp"
#include "worldfarm/formats/height_file.hpp"
#include "worldfarm/grid/random.hpp"
#include "worldfarm/settings/settings.hpp"
#include "worldfarm/settings/values.hpp"
#include "worldfarm/simulation/simulation.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/file_descriptor.hpp"
#include "worldfarm/util/files.hpp"

namespace worldfarm::test {
namespace {
namespace fs = std::filesystem;
using namespace std::string_view_literals;
using Texts = std::vector<std::string>;

/// A sequential generator, seeded by the trial number.
class Rng {
 public:
  explicit Rng(int trial) : random_(trial, "mutation") {}
  std::size_t next_index(std::size_t count) {
    return random_.uniform_int(draw_count_++, std::int64_t(count));
  }
  template <class Items>
  auto choose(const Items& items) {
    return items[next_index(items.size())];
  }

 private:
  Random random_;
  int draw_count_ = 0;
};

/// Deletes, duplicates and inserts substrings, and replaces numbers by boundary values.
std::string mutate_text(std::string text, Rng& rng) {
  constexpr std::string_view special_characters = "\"'\\\n\r\t ,;:=.-+#%|$_(){}[]xe09\0\x80\xff"sv;
  constexpr std::array numbers{"0",          "-1",         "1",          "17",
                               "65536",      "2147483647", "2147483648", "-2147483648",
                               "1e308",      "1e-320",     "nan",        "9007199254740991",
                               "4294967296", "0.5",        "inf",        "9223372036854775807"};
  for (std::size_t edit_count = 1 + rng.next_index(3); edit_count > 0; --edit_count) {
    const std::size_t offset = rng.next_index(text.size() + 1),
                      length = rng.next_index(1 << rng.next_index(8));
    const std::size_t digit = std::min(text.find_first_of("0123456789", offset), text.size());
    const std::size_t mutation_type = rng.next_index(8);
    if (mutation_type == 0) {
      text.erase(offset, 1 + length);
    } else if (mutation_type == 1) {
      text.insert(offset, text.substr(rng.next_index(text.size() + 1), length));
    } else if (mutation_type == 2) {
      text.insert(offset, length, rng.choose(special_characters));
    } else if (mutation_type < 5) {
      text.replace(offset, mutation_type - 3, 1, rng.choose(special_characters));
    } else if (mutation_type < 7) {
      text.replace(digit, text.find_first_not_of("0123456789", digit) - digit, rng.choose(numbers));
    } else if (rng.next_index(4) == 0) {
      text.resize(offset);
    }
  }
  return text;
}

/// Flips bits and overwrites aligned integers.
std::string mutate_binary(std::string bytes, Rng& rng) {
  constexpr std::array<std::int64_t, 9> numbers{0,       -1,        1,         35,       1 << 20,
                                                INT_MAX, 1LL << 40, INT64_MAX, INT64_MIN};
  for (std::size_t edit_count = 1 + rng.next_index(3); edit_count > 0; --edit_count) {
    const std::size_t width = 4 << rng.next_index(2),
                      offset = rng.next_index(bytes.size() / width) * width;
    if (rng.next_index(2) == 0) {
      bytes[offset + rng.next_index(width)] ^= char(1 << rng.next_index(8));
    } else {
      const std::int64_t number = rng.choose(numbers);
      std::memcpy(&bytes[offset], &number, width);
    }
  }
  return bytes;
}

/// `parse` may throw only an `ExpectedError`, and must accept some of the mutated inputs.
template <class ExpectedError = UsageError>
void run_fuzz_trials(int trial_count, const Texts& valid, std::string (*mutate)(std::string, Rng&),
                     const std::function<void(const std::string&)>& parse) {
  for (const std::string& input : valid) ASSERT_NO_THROW(parse(input)) << input.substr(0, 500);
  if (const char* factor = std::getenv("WORLDFARM_FUZZ")) trial_count *= std::stoi(factor);
  int rejected_count = 0;
  for (int trial = 0; trial < trial_count && !testing::Test::HasFailure(); ++trial) {
    Rng rng(trial);
    const std::string input = mutate(rng.choose(valid), rng);
    try {
      parse(input);
    } catch (const ExpectedError&) {
      ++rejected_count;
    } catch (const std::exception& error) {
      FAIL() << "trial " << trial << ": " << error.what() << "\n"
             << testing::PrintToString(input.substr(0, 500));
    }
  }
  EXPECT_LT(rejected_count, trial_count);
  std::print("{} inputs, {} rejected\n", trial_count, rejected_count);
}

Settings make_tiny_settings(const std::string& extra_toml = "") {
  return Settings::from_manifest("size = '16x16'\nrounds = 2\n" + extra_toml, "test");
}

class Fuzz : public testing::Test {
 protected:
  fs::path write_input(const std::string& bytes) const {
    fs::remove(sandbox / "input");  // ext4 would flush a file that is overwritten
    write_file(sandbox / "input", bytes);
    return sandbox / "input";
  }
  Sandbox sandbox;
};

TEST_F(Fuzz, Scenarios) {
  Texts valid;
  for (const char* extra_toml :
       {"", "extended = true", "topology = 'hex'\nfreeciv.ruleset = 'civ1'"}) {
    const Settings settings = make_tiny_settings(std::string("seed = 1\n") + extra_toml).resolved();
    const World world = make_world(recipe_of(settings));
    formats::make_freeciv_format().save(
        {MemoryView(world), settings, sandbox / "map", [](auto&) {}});
    const std::string text = sandbox.read("map");
    valid.push_back(text.substr(text.find("\n[")));
  }
  int parsed_count = 0;
  run_fuzz_trials(3000, valid, mutate_text, [&](const std::string& text) {
    formats::freeciv::parse_scenario(text, "input");
    if (++parsed_count % 20 == 0) driver::open_scenario(write_input(text));
  });
}

TEST_F(Fuzz, SeedLists) {
  const Texts valid{"7, 1..3; 20-30 35, 40 to 50", "# good\n7 # fjords\n1 2 3\n[4, 5]",
                    "id;Seed;share\r\n70;'7;0,5\r\n10;\"1\";0,5\r\n;;\r\n30;3.0;0,2\r\n"};
  const auto check = [](const farm::SeedList& seeds) {
    std::int64_t count = 0;
    for (const IntegerRange& range : seeds.ranges()) {
      EXPECT_TRUE(seeds.contains(range.first) && seeds.contains(range.last));
      count += range.last - range.first + 1;
    }
    EXPECT_EQ(count, seeds.count());
  };
  run_fuzz_trials(3000, {valid[0], valid[1]}, mutate_text,
                  [&](const std::string& text) { check(farm::SeedList(text)); });
  run_fuzz_trials(3000, valid, mutate_text,
                  [&](const std::string& text) { check(farm::SeedList(write_input(text))); });
}

TEST_F(Fuzz, RuleTables) {
  const Texts valid{"Rule,Value\ncontinents,3..5\nsmaller part,20%\nocean,4\nland,40\n",
                    "min continents;2\r\nmax continents;6\r\n\"Ocean size\";3,5\r\n# end\r\n"};
  run_fuzz_trials(2000, valid, mutate_text, [&](const std::string& text) {
    Settings settings = make_tiny_settings("seed = 1");
    settings.set("relief.rules", write_input(text).string());
    recipe_of(settings.resolved());
  });
}

TEST_F(Fuzz, SettingValues) {
  const Texts valid{"33.5%", "64 x 32", "1h30min", "1-02:03:04", "4,2,16,16",
                    "3..7",  "-500,9",  "12",      "map,freeciv"};
  run_fuzz_trials(300, valid, mutate_text, [&](const std::string& text) {
    for (const Key& key : get_all_keys()) {
      try {
        const std::string normalized = normalize_value(key, text);
        EXPECT_EQ(normalize_value(key, normalized), normalized) << key.name << " = " << text;
        if (key.type == ValueType::path) continue;
        Settings settings;
        settings.set("seed", "1");
        settings.set(key.name, text);
        plan_stages(recipe_of(settings.resolved()));
      } catch (const UsageError&) {
        continue;  // most keys reject any given value
      }
    }
  });
}

TEST_F(Fuzz, AsciiGrids) {
  const Texts valid{
      "ncols 3\nnrows 2\nxllcorner 0\nyllcorner -90\ncellsize 1.5\nNODATA_value -9999\n"
      "1 2.5 -3\n-9999 5e2 6\n",
      "\xef\xbb\xbfNROWS 2\r\nNCOLS 2\r\n0,5 1,250\r\n+3 4\r\n"};
  run_fuzz_trials(5000, valid, mutate_text, [&](const std::string& text) {
    const formats::HeightFile file =
        formats::make_ascii_grid_format().load->open(write_input(text), {});
    int rows = 0;
    file.read({0, 0, file.size.width, file.size.height}, [&](int, auto) { ++rows; });
    EXPECT_EQ(rows, file.size.height);
  });
}

TEST_F(Fuzz, Conditions) {
  const catalog::LibraryHeader header = catalog::LibraryHeader::from_settings({});
  const catalog::Row row{.id = 1,
                         .status = catalog::WorldStatus::kept,
                         .digest = "00000000000000ab",
                         .statistics = std::vector<double>(header.statistic_names.size(), 2)};
  const Texts valid{"continents BETWEEN 5 AND 8 OR (\"lakes\" IN (1, 2))",
                    "abs(land_share - 0.3) < 0.1 AND digest LIKE 'a%' -- so"};
  run_fuzz_trials(1000, valid, mutate_text, [&](const std::string& condition) {
    catalog::Filter(header, {condition}).get_failed_conditions(row);
  });
}

/// Reads a checkpoint file as a resumed run does.
void read_checkpoint_file(const fs::path& file, int format, const StateSnapshot& snapshot) {
  const storage::CheckpointReader reader = storage::get_checkpoint_reader(format);
  const storage::CheckpointHeader header = reader.read_header(file);
  if (header.format > storage::checkpoint_format_version) return;
  reader.verify_fields(file);
  reader.read_global_state(file);
  if (header.box.intersect(snapshot.domain.box()).empty()) return;
  for (const StateField& field : snapshot.fields) {
    UntypedField cells(field.field->box(), field.field->element_size());
    reader.read_field(file, field.name, cells);
  }
}

TEST_F(Fuzz, CheckpointFiles) {
  const Simulation simulation(recipe_of(make_tiny_settings("seed = 1").resolved()));
  const std::string valid =
      read_file(get_source_directory() / "tests/storage/samples/checkpoint-2.h5", 1 << 20);
  run_fuzz_trials<storage::InvalidCheckpointError>(
      1000, {valid}, mutate_binary, [&](const std::string& bytes) {
        read_checkpoint_file(write_input(bytes), 2, simulation.snapshot());
      });
}

TEST_F(Fuzz, Format1CheckpointHeadersWithAValidChecksum) {
  using storage::Format1Header;
  const Simulation simulation(recipe_of(make_tiny_settings("seed = 1").resolved()));
  const std::string sample =
      read_file(get_source_directory() / "tests/storage/samples/checkpoint-1.h5", 1 << 20);
  const fs::path file = write_input(sample);
  Format1Header valid{};
  sample.copy(reinterpret_cast<char*>(&valid), sizeof valid);
  const std::size_t used_bytes =
      offsetof(Format1Header, fields) + valid.field_count * sizeof valid.global_state;
  const auto parse = [&](const std::string& bytes) {
    Format1Header header = valid;
    std::memcpy(static_cast<void*>(&header), bytes.data(), used_bytes);
    header.checksum = header.compute_checksum();
    FileDescriptor(file, O_RDWR)
        .write_at(0, std::string_view(reinterpret_cast<const char*>(&header), sizeof header));
    read_checkpoint_file(file, 1, simulation.snapshot());
  };
  run_fuzz_trials<storage::InvalidCheckpointError>(3000, {sample.substr(0, used_bytes)},
                                                   mutate_binary, parse);
}

class FuzzLibrary : public Fuzz {
 protected:
  FuzzLibrary() {
    farm::run_farm({make_tiny_settings("seeds = '1'\nsweep.land = [30, 50]"), library}, {}, {});
  }

  /// Reads the library as `find` and the web page do.
  void query_library() const {
    catalog::find_worlds(library,
                         {.conditions = {}, .sort_column = "lakes", .include_rejected = true});
    catalog::read_thumbnail(library, 2);
  }
  void replace(const fs::path& name, const std::string& bytes) const {
    fs::rename(write_input(bytes), library / name);
  }

  fs::path library = sandbox / "library";
};

TEST_F(FuzzLibrary, Headers) {
  run_fuzz_trials(500, {sandbox.read("library/library.json")}, mutate_text,
                  [&](const std::string& text) {
                    replace("library.json", text);
                    catalog::LibraryHeader::read(library).get_settings(1);
                    catalog::find_worlds(library, {});
                  });
}

TEST_F(FuzzLibrary, RowsWithAValidChecksum) {
  const fs::path shard = fs::path("shards") / catalog::list_row_shards(library).begin()->first;
  const std::size_t statistic_count = catalog::LibraryHeader::read(library).statistic_count();
  std::vector<catalog::Row> rows;
  catalog::decode_rows(sandbox.read("library" / shard), statistic_count,
                       [&](const catalog::Row& row) { rows.push_back(row); });
  catalog::Row& row = *std::ranges::find(rows, 2, &catalog::Row::id);
  struct RowFields {
    std::int64_t id;
    catalog::WorldStatus status;
    catalog::Extent extent;
    double statistic;
  } numbers{row.id, row.status, row.extent, row.statistics[0]};
  const auto parse = [&](const std::string& bytes) {
    std::memcpy(static_cast<void*>(&numbers), bytes.data(), sizeof numbers);
    std::tie(row.id, row.status, row.extent, row.statistics[0]) =
        std::tie(numbers.id, numbers.status, numbers.extent, numbers.statistic);
    replace(shard, catalog::encode_row(rows[0], statistic_count) +
                       catalog::encode_row(rows[1], statistic_count));
    query_library();
  };
  run_fuzz_trials<std::runtime_error>(
      300, {{reinterpret_cast<const char*>(&numbers), sizeof numbers}}, mutate_binary, parse);
}

TEST_F(FuzzLibrary, Indexes) {
  catalog::Row row = *catalog::LibraryIndex(library).find_row(2);
  catalog::ShardWriter shard(library, catalog::LibraryHeader::read(library).identity.settings_id);
  for (row.id = 4; row.id < 260; ++row.id) shard.append_row(row, row.statistics.size());
  query_library();
  run_fuzz_trials<std::runtime_error>(100, {sandbox.read("library/index.sqlite")}, mutate_binary,
                                      [&](const std::string& bytes) {
                                        replace("index.sqlite", bytes);
                                        query_library();
                                      });
}

}  // namespace
}  // namespace worldfarm::test
