#include "field_writer.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "world_format.hpp"
#include "worldfarm/execution/parallel_for.hpp"
#include "worldfarm/execution/threads.hpp"
#include "worldfarm/grid/sweep.hpp"
#include "worldfarm/parallel/message_buffer.hpp"
#include "worldfarm/world/world_view.hpp"

namespace worldfarm::storage {
namespace {

/// Chunks are wider than tall, so that a reader that scans the map in strips buffers few rows.
constexpr int chunk_cell_count = 1 << 14, max_chunk_width = 256;
/// A block is 4 by 4 chunks, so it also yields complete chunks of the next two levels.
constexpr int chunks_per_block_side = 4, levels_per_block = 3;
/// Smaller maps are downsampled quickly enough when they are read.
constexpr std::int64_t max_cells_without_overviews = 512 * 256;
constexpr int max_last_overview_side = 256;
/// The number of blocks, each of at most 1 MB, that a rank buffers between two writes.
constexpr int min_blocks_per_batch = 16, blocks_per_thread = 4;

Size get_full_chunk_size(Size map_size) {
  const int width = std::min(max_chunk_width, int(std::bit_ceil(unsigned(map_size.width))));
  return {width, chunk_cell_count / width};
}

Size get_full_block_size(Size map_size) {
  const Size chunk = get_full_chunk_size(map_size);
  return {chunk.width * chunks_per_block_side, chunk.height * chunks_per_block_side};
}

std::vector<Box> get_level_blocks(Size map_size, int level) {
  const Size size = compute_level_size(map_size, level);
  return split_box({0, 0, size.width, size.height}, get_full_block_size(map_size));
}

Size get_map_size(const FieldSource& source) { return source.domain.grid().size(); }

int get_last_level(const FieldSource& source) {
  return source.layer == nullptr ? 0 : get_overview_level_count(get_map_size(source));
}

/// Returns the blocks of each rank, padded with empty boxes to equal counts. A block goes to the
/// rank that owns its first cell, unless that rank already has its quota.
std::vector<std::vector<Box>> assign_blocks(const DomainDecomposition& domain, int field_index) {
  const std::vector<Box> blocks = get_level_blocks(domain.grid().size(), 0);
  std::vector<std::vector<Box>> assignments(domain.communicator().size());
  const std::size_t quota = (blocks.size() + assignments.size() - 1) / assignments.size();
  // With fewer blocks than ranks, the assignment is rotated for each field.
  const std::size_t shift = blocks.size() < assignments.size() ? field_index : 0;
  for (const Box& block : blocks) {
    std::size_t rank = (domain.find_owner({block.x, block.y}) + shift) % assignments.size();
    while (assignments[rank].size() == quota) rank = (rank + 1) % assignments.size();
    assignments[rank].push_back(block);
  }
  for (std::vector<Box>& assignment : assignments) assignment.resize(quota);
  return assignments;
}

bool is_inside(Box block, Box tile) { return block.empty() || block.intersect(tile) == block; }

struct Block {
  int field_index = 0, level = 0;
  Box box{};
  UntypedField cells{};  ///< unallocated if the box lies inside this rank's tile
};

/// Compresses and writes blocks in batches. Every rank must add the same number of blocks, which
/// may be empty.
class BatchWriter {
 public:
  BatchWriter(std::span<const FieldSource> sources, CollectiveFile& file)
      : sources_(sources),
        file_(file),
        batch_size_(file.communicator().allreduce_max(
            std::max(min_blocks_per_batch, blocks_per_thread * get_thread_count()))) {}

  void add_block(Block block) {
    batch_.push_back(std::move(block));
    if (std::ssize(batch_) == batch_size_) write_batch();
  }

  /// Writes the pending blocks. Returns those that have further levels, downsampled to the next
  /// one.
  std::vector<Block> flush() {
    if (!batch_.empty()) write_batch();
    return std::exchange(downsampled_, {});
  }

 private:
  void write_batch() {
    std::int64_t cell_count = 0;
    for (const Block& block : batch_) cell_count += block.box.cell_count();
    std::vector<ChunkMessage> compressed(batch_.size());
    file_.communicator().run_collectively([&] {
      parallel_for(
          std::ssize(batch_), [&](std::int64_t i) { compressed[i] = compress_block(batch_[i]); },
          cell_count >= min_parallel_cell_count * min_blocks_per_batch);
    });
    file_.write_chunks(std::move(compressed));
    for (Block& block : batch_) {
      if (!block.box.empty()) downsampled_.push_back(std::move(block));
    }
    batch_.clear();
  }

  /// Returns the chunks of `block` and of its overviews. Leaves `block` at the first level at which
  /// it no longer covers complete chunks, or empty after the last level.
  ChunkMessage compress_block(Block& block) const {
    const FieldSource& source = sources_[block.field_index];
    const Size map_size = get_map_size(source);
    ChunkMessage chunks;
    for (int step = 0; step < levels_per_block && !block.box.empty(); ++step) {
      const bool is_in_tile = block.cells.box().empty();
      for (const Box region : split_box(block.box, get_full_chunk_size(map_size))) {
        append_chunk(chunks, {block.field_index, block.level, {region.x, region.y}},
                     compress_chunk(is_in_tile ? source.field : block.cells, region,
                                    get_chunk_size(map_size, block.level)));
      }
      if (block.level++ == get_last_level(source)) {
        block = {};
        break;
      }
      if (is_in_tile) {
        block.cells = UntypedField(block.box, source.field.element_size());
        block.cells.copy_from(source.field, block.box);
      }
      const LayerInfo& layer = *source.layer;
      block.cells = from_units(
          layer, downsample(to_units(layer, std::move(block.cells)), layer.downsampling));
      block.box = block.cells.box();
    }
    return chunks;
  }

  std::span<const FieldSource> sources_;
  CollectiveFile& file_;
  std::int64_t batch_size_;
  std::vector<Block> batch_, downsampled_;
};

void add_local_blocks(const FieldSource& source, int field_index, BatchWriter& writer) {
  const DomainDecomposition& domain = source.domain;
  const std::vector<std::vector<Box>> assignments = assign_blocks(domain, field_index);
  for (std::size_t slot = 0; slot < assignments.front().size(); ++slot) {
    Block block{field_index, 0, assignments[domain.communicator().rank()][slot]};
    bool are_all_local = true;
    for (int rank = 0; rank < std::ssize(assignments); ++rank) {
      are_all_local =
          are_all_local && is_inside(assignments[rank][slot], domain.get_rank_box(rank));
    }
    if (!are_all_local) {
      block.cells = domain.fetch_untyped(source.field,
                                         is_inside(block.box, domain.box()) ? Box{} : block.box);
    }
    writer.add_block(std::move(block));
  }
}

/// Merges the downsampled `pieces` of all ranks into full blocks of `level`, which are assigned
/// round-robin. Every rank gets the same number, some of them empty. Collective.
std::vector<Block> merge_blocks(const std::vector<Block>& pieces, int level,
                                std::span<const FieldSource> sources,
                                const Communicator& communicator) {
  std::vector<Block> local_blocks;
  std::vector<std::string> outgoing(communicator.size());
  std::size_t block_count = 0;
  for (int field_index = 0; field_index < std::ssize(sources); ++field_index) {
    const FieldSource& source = sources[field_index];
    if (level > get_last_level(source)) continue;
    for (const Box& box : get_level_blocks(get_map_size(source), level)) {
      const std::size_t slot = block_count / communicator.size(),
                        rank = block_count % communicator.size();
      ++block_count;
      local_blocks.resize(slot + 1);
      if (int(rank) == communicator.rank()) {
        local_blocks[slot] = {field_index, level, box,
                              UntypedField(box, source.field.element_size())};
      }
      for (const Block& piece : pieces) {
        if (piece.field_index != field_index || !is_inside(piece.box, box)) continue;
        std::string cells(piece.box.cell_count() * piece.cells.element_size(), 0);
        piece.cells.pack(piece.box, cells.data());
        MessageBuffer::append(outgoing[rank], slot);
        MessageBuffer::append(outgoing[rank], piece.box);
        MessageBuffer::append_bytes(outgoing[rank], cells);
      }
    }
  }
  for (const std::string& message : communicator.all_to_all(std::move(outgoing))) {
    for (MessageBuffer buffer(message); !buffer.empty();) {
      UntypedField& cells = local_blocks[buffer.read<std::size_t>()].cells;
      const auto box = buffer.read<Box>();
      // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): `box` determines the size
      cells.unpack(box, buffer.read_bytes().data());
    }
  }
  return local_blocks;
}

}  // namespace

int get_overview_level_count(Size map_size) {
  if (map_size.cell_count() <= max_cells_without_overviews) return 0;
  int level_count = 0;
  while (std::max(map_size.width, map_size.height) > max_last_overview_side << level_count)
    ++level_count;
  return level_count;
}

Size get_chunk_size(Size map_size, int level) {
  const Size full_size = get_full_chunk_size(map_size), size = compute_level_size(map_size, level);
  return {std::min(full_size.width, size.width), std::min(full_size.height, size.height)};
}

void write_fields(std::span<const FieldSource> sources, CollectiveFile& file) {
  BatchWriter writer(sources, file);
  int level_count = 0;
  for (int field_index = 0; field_index < std::ssize(sources); ++field_index) {
    add_local_blocks(sources[field_index], field_index, writer);
    level_count = std::max(level_count, get_last_level(sources[field_index]));
  }
  for (int level = levels_per_block; level <= level_count; level += levels_per_block) {
    for (Block& block : merge_blocks(writer.flush(), level, sources, file.communicator())) {
      writer.add_block(std::move(block));
    }
  }
  writer.flush();
}

}  // namespace worldfarm::storage
