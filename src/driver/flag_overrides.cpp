#include "flag_overrides.hpp"

#include <algorithm>
#include <format>
#include <string>

#include "worldfarm/util/errors.hpp"

namespace worldfarm::driver {
namespace {

std::string_view get_override_hint(std::string_view key_name) {
  if (key_name == "size") return "to enlarge this one, use worldfarm refine";
  if (key_name == "rounds") return "to age this one, use worldfarm resume with --rounds and --out";
  return "omit it, or use worldfarm run with another directory";
}

}  // namespace

Settings apply_flag_overrides(Settings stored, const Settings& flags,
                              std::initializer_list<std::string_view> mutable_keys) {
  for (const Key& key : get_all_keys()) {
    if (key.scope != Scope::world || key.type == ValueType::path || !flags.is_explicit(key.name))
      continue;
    const std::string new_value = flags.get_string(key.name);
    const std::string stored_value = stored.get_string(key.name);
    if (new_value == stored_value || std::ranges::contains(mutable_keys, key.name)) continue;
    throw UsageError(std::format(
        "--{} {} would generate another world{}; {}", key.name, new_value,
        stored.has_value(key.name) ? std::format(" (the stored value is {})", stored_value) : "",
        get_override_hint(key.name)));
  }
  stored.merge(flags);
  return stored;
}

}  // namespace worldfarm::driver
