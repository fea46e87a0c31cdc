#include "directory_record.hpp"

#include <fcntl.h>
#include <xxhash.h>

#include <algorithm>
#include <cstdint>
#include <format>
#include <memory>
#include <nlohmann/json.hpp>

#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/file_descriptor.hpp"
#include "worldfarm/util/files.hpp"

namespace worldfarm::driver {
namespace fs = std::filesystem;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OutputVersion, world_digest, format_name, settings_hash,
                                   program_hash, files)

namespace {

/// Incremented when an older program would misread the record.
constexpr int record_format_version = 1;
constexpr const char *run_record_filename = "run.json", *output_entries_name = "outputs";

std::string format_hash(XXH128_hash_t hash) {
  return std::format("{:016x}{:016x}", hash.high64, hash.low64);
}

void write_record_file(const fs::path& file, const nlohmann::json& content) {
  const nlohmann::json document{{"format", record_format_version},
                                {"checksum", hash_text(content.dump())},
                                {"content", content}};
  write_atomically(file, document.dump(1) + "\n");
}

/// Returns nullopt if the file is missing or fails its checksum.
std::optional<nlohmann::json> read_record_file(const fs::path& file) {
  constexpr std::uintmax_t max_record_bytes = std::uintmax_t{1} << 32;
  if (!fs::exists(file)) return std::nullopt;
  auto document = nlohmann::json::parse(read_file(file, max_record_bytes), nullptr, false);
  if (!document.is_object() || document["checksum"] != hash_text(document["content"].dump()))
    return std::nullopt;
  if (document["format"] > record_format_version) {
    throw UsageError(std::format(
        "{} has record format {}, and this program reads formats up to {}; use a newer worldfarm",
        file.string(), document["format"].dump(), record_format_version));
  }
  return std::make_optional(std::move(document["content"]));
}

}  // namespace

void DirectoryRecord::prepare_for_writing() const {
  if (fs::create_directories(path_ / output_entries_name)) return sync_path(path_);
  remove_temporaries(path_);
  remove_temporaries(path_ / output_entries_name);
}

std::optional<RunRecord> DirectoryRecord::read_run() const {
  const fs::path file = path_ / run_record_filename;
  const std::optional<nlohmann::json> run = read_record_file(file);
  if (!run) return std::nullopt;
  return RunRecord{.settings = Settings::from_manifest(run->at("manifest").get<std::string>(), file,
                                                       path_.parent_path()),
                   .is_finished = run->at("is_finished"),
                   .checkpoint_interval = run->at("checkpoint_interval"),
                   .is_forced = run->at("is_forced"),
                   .replaced_digests = run->at("replaced_digests")};
}

void DirectoryRecord::write_run(const RunRecord& run) const {
  const fs::path file = path_ / run_record_filename;
  const nlohmann::json content{{"manifest", run.settings.to_manifest()},
                               {"is_finished", run.is_finished},
                               {"checkpoint_interval", run.checkpoint_interval},
                               {"is_forced", run.is_forced},
                               {"replaced_digests", run.replaced_digests}};
  const std::optional<nlohmann::json> current = read_record_file(file);
  if (!current || *current != content) write_record_file(file, content);
}

std::vector<std::string> DirectoryRecord::list_output_names() const {
  std::vector<std::string> names;
  if (!fs::exists(path_ / output_entries_name)) return names;
  for (const fs::directory_entry& entry : fs::directory_iterator(path_ / output_entries_name)) {
    if (entry.path().extension() == ".json" && !entry.path().filename().string().starts_with('.'))
      names.push_back(entry.path().stem());
  }
  std::ranges::sort(names);
  return names;
}

std::vector<OutputVersion> DirectoryRecord::read_versions(const std::string& name) const {
  const std::optional<nlohmann::json> content = read_record_file(get_entry_path(name));
  return content ? content->get<std::vector<OutputVersion>>() : std::vector<OutputVersion>{};
}

void DirectoryRecord::write_versions(const std::string& name,
                                     const std::vector<OutputVersion>& versions) const {
  if (versions.empty()) {
    fs::remove(get_entry_path(name));
  } else {
    write_record_file(get_entry_path(name), versions);
  }
}

std::vector<fs::path> DirectoryRecord::find_invalid_files() const {
  std::vector<fs::path> files{path_ / run_record_filename};
  for (const std::string& name : list_output_names()) files.push_back(get_entry_path(name));
  std::erase_if(files,
                [](const fs::path& file) { return !fs::exists(file) || read_record_file(file); });
  return files;
}

fs::path DirectoryRecord::get_entry_path(const std::string& name) const {
  return path_ / output_entries_name / (name + ".json");
}

std::string hash_text(std::string_view text) {
  return format_hash(XXH3_128bits(text.data(), text.size()));
}

std::string hash_file(const fs::path& file) {
  constexpr std::int64_t max_buffer_bytes = 1 << 18;
  const FileDescriptor input(file, O_RDONLY);
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(),
                                                                       XXH3_freeState);
  XXH3_128bits_reset(state.get());
  std::string buffer(std::min(input.size() + 1, max_buffer_bytes), '\0');
  for (std::size_t count = buffer.size(); count == buffer.size();) {
    count = input.read(buffer.data(), buffer.size());
    XXH3_128bits_update(state.get(), buffer.data(), count);
  }
  return format_hash(XXH3_128bits_digest(state.get()));
}

}  // namespace worldfarm::driver
