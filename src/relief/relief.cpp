#include "worldfarm/relief/relief.hpp"

#include <array>
#include <format>
#include <span>
#include <string>

#include "worldfarm/util/errors.hpp"

namespace worldfarm::relief {
namespace {

Field<float> import_heights(const Request& request) {
  if (!request.params.load_heights) {
    throw UsageError("relief.method = import needs an input file; set relief.file");
  }
  Field<float> heights;
  request.tiles.communicator().run_collectively(
      [&] { heights = request.params.load_heights(request.tiles.grid(), request.tiles.box()); });
  return heights;
}

constexpr std::array method_table{
    Method{"noise", generate_noise},         Method{"diamond-square", generate_diamond_square},
    Method{"averaging", generate_averaging}, Method{"blend", generate_blend},
    Method{"pangaea", generate_pangaea},     Method{"import", import_heights},
};

}  // namespace

std::span<const Method> get_methods() { return method_table; }

Field<float> generate_relief(const Request& request) {
  std::string valid_names;
  for (const Method& method : get_methods()) {
    if (method.name == request.params.method) return method.generate(request);
    valid_names.append(valid_names.empty() ? "" : ", ").append(method.name);
  }
  throw UsageError(std::format("unknown relief.method '{}'; use one of: {}", request.params.method,
                               valid_names));
}

}  // namespace worldfarm::relief
