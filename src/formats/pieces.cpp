#include <cstdint>
#include <string_view>

#include "strips.hpp"
#include "worldfarm/formats/formats.hpp"

namespace worldfarm::formats {

void generate_pieces(const Pieces& pieces, std::int64_t first, std::int64_t count,
                     const PieceSink& sink) {
  run_ordered_pipeline(
      count, [&](std::int64_t i) { return pieces.generate(first + i); },
      [&](std::int64_t i, std::string_view piece) { sink(first + i, piece); });
}

void Job::for_pieces(const Pieces& pieces, const PieceSink& sink) const {
  if (distribute) return distribute(pieces, sink);
  generate_pieces(pieces, 0, pieces.count, sink);
}

}  // namespace worldfarm::formats
