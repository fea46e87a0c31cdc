#include "worldfarm/stencil/row_sweep.hpp"

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

namespace worldfarm::stencil::detail {

float* get_workspace(Workspace workspace, std::size_t float_count) {
  struct alignas(64) Block {
    std::array<float, row_padding> values;
  };
  thread_local std::array<std::vector<Block>, 2> buffers;
  std::vector<Block>& buffer = buffers[std::to_underlying(workspace)];
  const std::size_t block_count = float_count / row_padding + 2;
  if (buffer.size() < block_count) buffer.resize(block_count);
  return reinterpret_cast<float*>(buffer.data()) + row_padding;
}

std::vector<CacheLine> list_prefetch_lines(const Grid& grid,
                                           std::span<const UntypedField* const> fields) {
  // This applies to the global grid, not the tile, since the ranks of a node share its cache.
  constexpr std::int64_t max_cached_cell_count = 300'000;
  constexpr int cache_line_bytes = 64;
  std::vector<CacheLine> lines;
  if (grid.cell_count() <= max_cached_cell_count) return lines;
  lines.reserve(4 * fields.size());
  for (const UntypedField* field : fields) {
    const std::byte* first_cell = field->bytes(field->box().x, field->box().y);
    const int chunk_bytes = prefetch_chunk_size * field->element_size();
    for (int offset = 0; offset < chunk_bytes; offset += cache_line_bytes)
      lines.push_back({first_cell + offset, field->element_size()});
  }
  return lines;
}

}  // namespace worldfarm::stencil::detail
