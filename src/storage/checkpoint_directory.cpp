#include "checkpoint_directory.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <format>
#include <string_view>
#include <system_error>
#include <utility>

#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/file_error.hpp"

namespace worldfarm::storage {
namespace fs = std::filesystem;
namespace {

/// Returns `read(file)`. A missing file makes its checkpoint incomplete, and is not an I/O error.
template <class Read>
auto read_rank_file(const fs::path& file, const Read& read) {
  try {
    return read(file);
  } catch (const FileError& error) {
    if (!is_missing_file(error.error_number)) throw;
    throw InvalidCheckpointError(file, "is missing", InvalidCheckpointError::Cause::incomplete);
  }
}

void check_checkpoint_format(const fs::path& path, int format) {
  if (format <= checkpoint_format_version) return;
  throw UsageError(
      std::format("{} has checkpoint format {}, and this program reads formats up to {}; resume "
                  "with a newer worldfarm",
                  path.string(), format, checkpoint_format_version));
}

}  // namespace

std::string CheckpointName::to_string() const {
  constexpr std::array suffixes{"", "-synced", "-corrupt"};
  return std::format("{}{:06}{}", format > 1 ? std::format("v{}-", format) : "", number,
                     suffixes[std::to_underlying(kind)]);
}

std::optional<CheckpointName> parse_checkpoint_name(const fs::path& path) {
  const std::string text = path.filename();
  const char *digits = text.data(), *end = digits + text.size();
  CheckpointName name{.format = 1};
  if (text.starts_with('v')) {
    digits = std::from_chars(digits + 1, end, name.format).ptr;
    if (digits != end) ++digits;
  }
  std::from_chars(digits, end, name.number);
  for (const auto kind : {CheckpointKind::slot, CheckpointKind::synced, CheckpointKind::corrupt}) {
    if (name.with_kind(kind).to_string() == text) return name.with_kind(kind);
  }
  return std::nullopt;
}

std::vector<CheckpointName> list_checkpoints(const fs::path& directory) {
  return retry_io([&] {
    std::vector<CheckpointName> names;
    std::error_code error;
    for (fs::directory_iterator entry(directory, error), end; !error && entry != end;
         entry.increment(error)) {
      if (const auto name = parse_checkpoint_name(entry->path())) names.push_back(*name);
    }
    if (error && !is_missing_file(error.value()))
      throw_file_error("read", directory, error.value());
    std::ranges::sort(names, {}, &CheckpointName::number);
    return names;
  });
}

fs::path get_rank_file_path(const fs::path& directory, CheckpointName name, int rank) {
  return directory / name.to_string() / std::format("rank-{}.h5", rank);
}

std::vector<CheckpointHeader> read_checkpoint_headers(
    const fs::path& directory, CheckpointName name,
    const std::function<void(const fs::path&, const CheckpointHeader&)>& check_header) {
  check_checkpoint_format(directory / name.to_string(), name.format);
  std::vector<CheckpointHeader> headers;
  std::uint64_t cell_count = 0;
  for (int rank = 0; rank == 0 || rank < headers[0].rank_count; ++rank) {
    const fs::path file = get_rank_file_path(directory, name, rank);
    const CheckpointHeader header =
        read_rank_file(file, get_checkpoint_reader(name.format).read_header);
    check_checkpoint_format(file, header.format);
    if (check_header) check_header(file, header);
    if (std::ranges::contains(headers, header.box, &CheckpointHeader::box))
      throw_corrupt_checkpoint(file, "it has the same tile as another rank's file");
    headers.push_back(header);
    const CheckpointHeader& first = headers[0];
    if (header.world_hash != first.world_hash || header.model != first.model ||
        header.rank_count != first.rank_count || header.size != first.size) {
      throw_corrupt_checkpoint(file, "its world, model, rank count or size differs from rank 0's");
    }
    if (header.round != first.round) {
      throw_incomplete_checkpoint(file, std::format("it has round {}, but rank 0's file has {}",
                                                    header.round, first.round));
    }
    cell_count += header.box.cell_count();
  }
  if (cell_count != std::uint64_t(headers[0].size.cell_count())) {
    throw_corrupt_checkpoint(directory / name.to_string(),
                             std::format("the tiles have {} cells, but the map has {}", cell_count,
                                         headers[0].size.cell_count()));
  }
  return headers;
}

GlobalState verify_rank_file(const fs::path& directory, CheckpointName name, int rank) {
  return read_rank_file(get_rank_file_path(directory, name, rank), [&](const fs::path& file) {
    const CheckpointReader reader = get_checkpoint_reader(name.format);
    reader.verify_fields(file);
    return reader.read_global_state(file);
  });
}

}  // namespace worldfarm::storage
