// The columns and cells of a library's table of worlds.
#pragma once

#include <cstdint>
#include <string>
#include <variant>

namespace worldfarm::catalog {

/// One cell. The first alternative is SQL's NULL.
using Value = std::variant<std::monostate, std::int64_t, double, std::string>;

struct Column {
  std::string name;
  bool is_text = false;
};

}  // namespace worldfarm::catalog
