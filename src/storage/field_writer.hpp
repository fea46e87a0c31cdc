// Writes distributed fields and their overviews. The fields are split into blocks of chunks, which
// the ranks and their threads compress in parallel.
#pragma once

#include <span>

#include "collective_file.hpp"

namespace worldfarm::storage {

/// Returns the number of overviews that are stored for a map of `map_size`.
int get_overview_level_count(Size map_size);

Size get_chunk_size(Size map_size, int level);

struct FieldSource {
  const DomainDecomposition& domain;
  const UntypedField& field;
  const LayerInfo* layer = nullptr;  ///< if set, overviews are written too
};

/// The datasets of `sources` must already exist in `file`, in the same order. Collective.
void write_fields(std::span<const FieldSource> sources, CollectiveFile& file);

}  // namespace worldfarm::storage
