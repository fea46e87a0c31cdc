// Searches a seed library by the query parameters of a request.
#pragma once

#include <filesystem>

#include "http_message.hpp"

namespace worldfarm::web {

/// Accepts `min.COLUMN`, `max.COLUMN`, `sort`, `descending`, `offset` and `limit`. Returns one page
/// of `worlds`, and the total `count` of matches. A missing or non-finite value is null.
Json search_library(const std::filesystem::path& library, const Request& request);

}  // namespace worldfarm::web
