// A map with annotations: labels, start markers and decorations.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "worldfarm/classify/places.hpp"
#include "worldfarm/render/image.hpp"

namespace worldfarm::render {

struct Annotations {
  std::string title{};
  std::optional<classify::Gazetteer> places{};
  std::vector<Cell> starts{};
};

/// Whether the font has a glyph for every character of `title`.
bool can_render_text(const std::string& title);

struct PlacedLabel {
  std::string name;
  std::vector<Box> boxes;  ///< the bounding boxes of its glyphs and of a town's marker
};

class Layout;

/// The world must outlive the sheet.
class Sheet {
 public:
  Sheet(const WorldView& world, std::string style, Size full_size, const Annotations& annotations);
  ~Sheet();

  Image draw(Box region) const;
  /// The labels that could be placed without overlap.
  const std::vector<PlacedLabel>& labels() const { return labels_; }

 private:
  const WorldView* world_;
  std::string style_;
  Size full_size_;
  std::unique_ptr<Layout> layout_;
  std::vector<PlacedLabel> labels_;
};

}  // namespace worldfarm::render
