// Queries, index recovery and listings, on synthetic rows.
#include "worldfarm/catalog/library.hpp"

#include <fcntl.h>
#include <gmock/gmock.h>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "catalog/index_checksum.hpp"
#include "support/shell.hpp"
#include "synthetic_rows.hpp"
#include "worldfarm/catalog/library_index.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/file_descriptor.hpp"

namespace worldfarm::test {
namespace {
namespace fs = std::filesystem;
using catalog::LibraryIndex;
using catalog::WorldStatus;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class SyntheticLibrary : public testing::Test {
 protected:
  SyntheticLibrary() { header.initialize_library(library); }

  catalog::Row make_row(std::int64_t id, WorldStatus status = WorldStatus::kept) const {
    return make_synthetic_row(header, id, status);
  }
  void write_shard(const std::vector<catalog::Row>& rows) const {
    catalog::ShardWriter writer(library, header.identity.settings_id);
    for (const catalog::Row& row : rows) writer.append_row(row, header.statistic_count());
  }
  void write_shard(std::int64_t first_id, std::int64_t last_id) const {
    write_synthetic_shard(library, header, first_id, last_id);
  }
  fs::path get_first_shard_path() const {
    return library / "shards" / catalog::list_row_shards(library).begin()->first;
  }
  std::vector<std::int64_t> find_ids(const catalog::Query& query) const {
    std::vector<std::int64_t> ids;
    LibraryIndex(library).for_each_match(query, [&](std::int64_t id) { ids.push_back(id); });
    return ids;
  }
  std::int64_t count_kept_worlds() const { return catalog::count_worlds(library, {}); }

  Sandbox sandbox;
  fs::path library = sandbox / "library";
  catalog::LibraryHeader header = catalog::LibraryHeader::from_settings({});
  std::int64_t row_bytes = std::int64_t(catalog::get_row_bytes(header.statistic_count()));
};

TEST_F(SyntheticLibrary, RowsNewerThanTheIndexAreMergedAndTheHighestStatusApplies) {
  write_shard(100, 999);
  write_shard({make_row(9, WorldStatus::rejected), make_row(19, WorldStatus::rejected)});
  EXPECT_EQ(count_kept_worlds(), 900);
  const std::string original_index = sandbox.read("library/index.sqlite");
  write_shard({make_row(9), make_row(1009), make_row(109, WorldStatus::rejected), make_row(119)});
  catalog::Query query{.conditions = {"seed < 125 OR seed > 990"},
                       .sort_column = "continents",
                       .descending = true,
                       .limit = 6};
  EXPECT_THAT(find_ids(query), ElementsAre(9, 109, 119, 999, 1009, 108));
  query.include_rejected = true;
  query.offset = 1;
  EXPECT_THAT(find_ids(query), ElementsAre(19, 109, 119, 999, 1009, 108));
  EXPECT_EQ(count_kept_worlds(), 902);
  EXPECT_EQ(sandbox.read("library/index.sqlite"), original_index);
}

TEST_F(SyntheticLibrary, IndexIsRebuiltIfMissingCorruptOrAheadOfTheShards) {
  write_shard(1, 500);
  EXPECT_EQ(count_kept_worlds(), 500);
  fs::remove(library / "index.sqlite");
  EXPECT_EQ(count_kept_worlds(), 500);
  fs::resize_file(library / "index.sqlite", 20'000);
  EXPECT_EQ(count_kept_worlds(), 500);
  sandbox.write("library/index.sqlite", "not a database");
  EXPECT_EQ(count_kept_worlds(), 500);
  fs::resize_file(get_first_shard_path(), 300 * row_bytes);
  EXPECT_EQ(count_kept_worlds(), 300);
}

TEST_F(SyntheticLibrary, BitFlipInTheIndexChangesNoResult) {
  write_shard(1, 300);
  const catalog::Query query{.sort_column = "fairness"};
  const auto expected_rows = catalog::find_worlds(library, query).rows;
  const std::string original_index = sandbox.read("library/index.sqlite");
  const auto flip_bit = [&](std::size_t offset) {
    std::string corrupt_index = original_index;
    corrupt_index[offset] = char(corrupt_index[offset] ^ 16);
    sandbox.write("library/index.sqlite", corrupt_index);
  };
  for (std::size_t offset = 16; offset < original_index.size(); offset += 4093) {
    flip_bit(offset);
    ASSERT_TRUE(catalog::find_worlds(library, query).rows == expected_rows) << offset;
  }
  EXPECT_TRUE(sandbox.read("library/index.sqlite") == original_index);

  // Recovery also works if the index may not be replaced,
  flip_bit(original_index.size() - 100);
  EXPECT_EQ(
      LibraryIndex(library, header, LibraryIndex::UpdatePolicy::read_only).get_row(300).statistics,
      make_row(300).statistics);
  // and if the corruption is found while new rows are inserted into a copy of it.
  write_shard(301, 600);
  EXPECT_EQ(count_kept_worlds(), 600);
  EXPECT_GT(fs::file_size(library / "index.sqlite"), original_index.size());
}

TEST_F(SyntheticLibrary, LookupVerifiesTheIndexOnlyIfItsOwnRowIsCorrupt) {
  write_shard(1, 210);
  const auto expected_values = header.get_row_values(make_row(105));
  EXPECT_EQ(count_kept_worlds(), 210);
  const std::string original_index = sandbox.read("library/index.sqlite");
  int rebuild_count = 0, flip_count = 0;
  for (std::size_t offset = 16; offset < original_index.size(); offset += 211, ++flip_count) {
    std::string corrupt_index = original_index;
    corrupt_index[offset] = char(corrupt_index[offset] ^ 16);
    sandbox.write("library/index.sqlite", corrupt_index);
    LibraryIndex index(library, header, LibraryIndex::UpdatePolicy::for_few_lookups);
    ASSERT_TRUE(header.get_row_values(index.get_row(105)) == expected_values) << offset;
    if (sandbox.read("library/index.sqlite") == original_index) ++rebuild_count;
  }
  EXPECT_GT(rebuild_count, 0);
  EXPECT_LT(rebuild_count, flip_count / 10);

  LibraryIndex index(library, header, LibraryIndex::UpdatePolicy::for_few_lookups);
  EXPECT_EQ(index.count_matches({}), 210);
  EXPECT_TRUE(sandbox.read("library/index.sqlite") == original_index);
}

TEST(IndexChecksum, CoversTheBoundariesOfEachSegmentOfALargeFile) {
  using enum catalog::IndexFileStatus::State;
  constexpr std::int64_t segment_bytes = 1 << 24, file_bytes = 2 * segment_bytes + 1000;
  const Sandbox sandbox;
  const FileDescriptor file(sandbox / "index", O_RDWR | O_CREAT);
  fs::resize_file(file.path(), file_bytes);
  catalog::write_index_checksum(file.path(), "a");
  for (const std::int64_t offset : std::vector<std::int64_t>{0, 59, 64, segment_bytes + 63,
                                                             segment_bytes + 64, file_bytes - 1}) {
    file.write_at(offset, std::string(1, '\1'));
    EXPECT_EQ(catalog::check_index_file(file.path(), "a").state, corrupt) << offset;
    file.write_at(offset, std::string(1, '\0'));
  }
  EXPECT_EQ(catalog::check_index_file(file.path(), "a").state, intact);
  EXPECT_EQ(catalog::check_index_file(file.path(), "b").state, corrupt);
}

TEST_F(SyntheticLibrary, IndexWithoutAChecksumIsRebuilt) {
  write_shard(1, 300);
  EXPECT_EQ(count_kept_worlds(), 300);
  const std::string original_index = sandbox.read("library/index.sqlite");
  // Format 1 left `user_version` and `application_id` at 0.
  sandbox.write("library/index.sqlite", std::string(original_index).replace(60, 12, 12, '\0'));
  EXPECT_EQ(count_kept_worlds(), 300);
  EXPECT_TRUE(sandbox.read("library/index.sqlite") == original_index);
}

TEST_F(SyntheticLibrary, HighestRevisionAppliesInAnyShardOrder) {
  for (const std::int64_t revision : {1, 3, 0, 2}) {
    catalog::Row row = make_row(7, WorldStatus::stored);
    row.revision = revision;
    row.extent.shard_id = 100 - revision;
    write_shard({row});
  }
  EXPECT_EQ(LibraryIndex(library).get_row(7).extent.shard_id, 97);
  write_shard(100, 400);
  write_shard({{.id = 7, .error = "failed", .revision = 4}});
  EXPECT_EQ(LibraryIndex(library).get_row(7).extent.shard_id, 97);
}

TEST_F(SyntheticLibrary, UntaggedShardWithoutEvidenceIsRefusedUntilItIsRenamed) {
  sandbox.run("mkdir library/shards");
  sandbox.write("library/shards/0123456789abcdef.rows",
                catalog::encode_row({.id = 1, .error = "failed"}, header.statistic_count()));
  const std::string tagged = "0123456789abcdef-" + header.identity.settings_id + ".rows";
  EXPECT_THAT([&] { count_kept_worlds(); },
              ThrowsMessage<UsageError>(HasSubstr("rename it to " + tagged)));
  fs::rename(get_first_shard_path(), library / "shards" / tagged);
  EXPECT_THAT(find_ids({.include_rejected = true}), ElementsAre(1));
}

TEST(LibraryHeader, SettingsIdOfAStoredHeaderNeverChanges) {
  EXPECT_EQ(catalog::LibraryHeader::read(get_source_directory() / "tests/farm/format-1")
                .identity.settings_id,
            "fba7e6e57a2304f4");
}

TEST_F(SyntheticLibrary, TruncatedOrCorruptRowAffectsNoOtherRow) {
  write_shard(1, 5);
  const fs::path shard = get_first_shard_path();
  std::fstream(shard).seekp(row_bytes + 100).write("garbage", 7);
  fs::resize_file(shard, 5 * row_bytes - 1);
  EXPECT_THAT(find_ids({}), ElementsAre(1, 3, 4));
}

TEST_F(SyntheticLibrary, DeeplyNestedHeaderIsRejected) {
  const std::string nested = std::string(500'000, '[') + std::string(500'000, ']');
  sandbox.write("library/library.json",
                R"({"variants": )" + nested + R"(, "format": 1, "model": 1})");
  EXPECT_THAT([&] { count_kept_worlds(); },
              ThrowsMessage<UsageError>(HasSubstr("nesting depth exceeds")));
}

TEST_F(SyntheticLibrary, CsvEscapesTextThatASpreadsheetWouldConvert) {
  catalog::Row numeric_digest_row = make_row(1);
  numeric_digest_row.digest = "123456789012e345";
  write_shard({numeric_digest_row, {.id = 2, .error = "=1+1,\"x\""}});
  std::string csv;
  catalog::list_worlds(library, {.include_rejected = true}, catalog::ListingFormat::csv,
                       {"seed", "digest", "error"}, [&](std::string_view text) { csv += text; });
  EXPECT_EQ(csv, "seed,digest,error\n1,\"'123456789012e345\",\n2,,\"'=1+1,\"\"x\"\"\"\n");
}

}  // namespace
}  // namespace worldfarm::test
