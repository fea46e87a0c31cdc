// The progress of a batch run. Reading it takes no lock, so it does not affect a live run.
#pragma once

#include <filesystem>
#include <string>

#include "http_message.hpp"

namespace worldfarm::web {

/// Throws if `run_directory` holds no run yet.
Json read_run_progress(const std::filesystem::path& run_directory);
/// The latest preview, as a PNG. Throws an HttpError (404) if there is none.
std::string read_run_preview(const std::filesystem::path& run_directory);

}  // namespace worldfarm::web
