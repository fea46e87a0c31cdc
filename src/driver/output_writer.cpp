#include "output_writer.hpp"

#include <algorithm>
#include <format>

#include "worldfarm/settings/values.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/files.hpp"

namespace worldfarm::driver {
namespace fs = std::filesystem;
namespace {

/// Outputs embed their settings, and must not depend on which other outputs were requested. So the
/// keys that select outputs revert to the world's stored values.
Settings make_embedded_settings(Settings settings, const Settings& stored) {
  for (const char* key : {"formats", "time-lapse"}) {
    settings.unset(key);
    if (stored.is_explicit(key)) settings.set(key, stored.get_string(key));
  }
  return settings;
}

/// Outputs are deterministic, so they can differ only if the program has been built again.
std::string hash_program_build() {
  const fs::path program = "/proc/self/exe";
  return hash_text(std::format("{} {}", fs::file_size(program),
                               fs::last_write_time(program).time_since_epoch().count()));
}

}  // namespace

OutputWriter::OutputWriter(const OutputRequest& request, const RunDirectoryLock& lock)
    : request_(request), lock_(lock), world_(request.source.open()) {
  const std::optional<Box>& window = request.options.window;
  if (window) window_.emplace(*world_.view, *window);
  export_options_ = make_embedded_settings(request.settings, world_.summary.settings);
  const fs::path mapping_file = export_options_.freeciv.mapping_file;
  version_ = {.world_digest = world_.summary.digest,
              .settings_hash =
                  hash_text(export_options_.manifest + (window ? format_box(*window) : "") +
                            (fs::is_regular_file(mapping_file) ? hash_file(mapping_file) : "")),
              .program_hash = hash_program_build()};
}

formats::Job OutputWriter::make_job() const {
  return {window_ ? *window_ : *world_.view, export_options_, {}, {}};
}

bool OutputWriter::is_written(const formats::Format& format) const {
  const RecordedOutput output(lock_.directory(), format.get_filename(export_options_));
  const auto is_up_to_date = [&](const OutputVersion& version) {
    return version.world_digest == version_.world_digest &&
           version.settings_hash == version_.settings_hash &&
           (!request_.options.force || version.program_hash == version_.program_hash);
  };
  if (std::ranges::none_of(output.versions(), is_up_to_date)) return false;
  const OutputVersion* current = output.find_current_version();
  return current != nullptr && is_up_to_date(*current);
}

void OutputWriter::write_output(const formats::Format& format, formats::Job job) const {
  const std::string name = format.get_filename(export_options_);
  RecordedOutput(lock_.directory(), name).check_no_foreign_file_inside();  // before the work
  OutputVersion version = version_;
  version.format_name = format.name;
  const auto write = [&](const fs::path& temporary) {
    job.path = temporary;
    format.save(job);
  };
  write_recorded_output(lock_, name, version, write, job.log,
                        [&](const RecordedOutput& output) { check_overwrite_allowed(output); });
}

void OutputWriter::check_overwrite_allowed(const RecordedOutput& output) const {
  if (request_.options.force) return;
  const OutputVersion* current = output.find_current_version();
  const bool is_unverified =
      current != nullptr ? !current->is_verified() : output.compute_state() == OutputState::altered;
  if (request_.repairs_outputs && is_unverified) return;
  throw UsageError(std::format(
      "{} already exists{} and differs; add --force to replace it, or export with another --out",
      output.path().string(),
      output.compute_state() == OutputState::foreign ? ", was not written by worldfarm," : ""));
}

}  // namespace worldfarm::driver
