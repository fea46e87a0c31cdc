// The terrain symbols of the fantasy style, lit from the left. Each instance is randomly perturbed.
#include <cstddef>
#include <span>
#include <vector>

#include "fantasy.hpp"

namespace worldfarm::render {
namespace {

constexpr Rgb shadow_color = rgb(0x6b543a);

/// A symbol's local coordinates: x to the right and y up from its anchor, in units of its size.
class SymbolSpace {
 public:
  explicit SymbolSpace(const SymbolInstance& instance) : instance_(&instance) {}
  Point to_pixel(double x, double y) const {
    return instance_->anchor + Point{x, -y} * instance_->size;
  }
  double next_uniform(float low, float high) {
    return instance_->random.uniform(sample_count_++, low, high);
  }
  /// As `to_pixel`, with a random offset of up to `max_offset` on each axis.
  Point jitter(double x, double y, float max_offset) {
    const double right = next_uniform(-max_offset, max_offset),
                 up = next_uniform(-max_offset, max_offset);
    return to_pixel(x + right, y + up);
  }

 private:
  const SymbolInstance* instance_;
  int sample_count_ = 0;
};

void draw_mountain(Canvas& canvas, const SymbolInstance& instance) {
  SymbolSpace local(instance);
  const double height = local.next_uniform(1.05f, 1.45f), lean = local.next_uniform(-0.16f, 0.16f);
  const bool has_crater = instance.symbol == Symbol::volcano;
  const double crater_radius = has_crater ? 0.17 : 0;
  const Point peak = local.to_pixel(lean + crater_radius, height),
              left_peak = local.to_pixel(lean - crater_radius, height);
  const std::vector<Point> left{local.to_pixel(-1.05, 0), local.jitter(-0.68, 0.3 * height, 0.07f),
                                local.jitter(-0.48, 0.56 * height, 0.08f),
                                local.jitter(lean - 0.25, 0.7 * height, 0.04f), left_peak};
  const std::vector<Point> right{peak, local.jitter(lean + 0.28, 0.68 * height, 0.05f),
                                 local.jitter(0.5, 0.53 * height, 0.08f),
                                 local.jitter(0.7, 0.25 * height, 0.07f), local.to_pixel(1.05, 0)};
  const std::vector<Point> ridge{peak, local.jitter(lean - 0.07, 0.7 * height, 0.05f),
                                 local.jitter(lean + 0.14, 0.45 * height, 0.06f),
                                 local.jitter(0, 0.2 * height, 0.07f),
                                 local.jitter(0.2, -0.12, 0.05f)};
  std::vector<Point> skyline = left, shade = right;
  skyline.insert(skyline.end(), right.begin(), right.end());
  shade.insert(shade.end(), ridge.rbegin(), ridge.rend());

  canvas.add_polyline(skyline)
      .line_to(ridge.back())
      .fill(mix(instance.background, rgb(0xf7eed6), 0.55f));
  canvas.add_polyline(shade).fill(shadow_color, 0.5);
  for (std::size_t i = 1; i + 1 < ridge.size(); ++i) {
    canvas.add_polyline({ridge[i], lerp(ridge[i], right[i + 1], 0.6)});
  }
  canvas.add_polyline({left[2], lerp(left[2], local.to_pixel(-0.35, 0), 0.5)})
      .stroke(sepia, 0.55, 0.7);
  canvas.add_polyline(std::span(ridge).first(4)).stroke(sepia, 0.75, 0.9);
  canvas.add_polyline(skyline).stroke(sepia, 1.15);
  if (!has_crater) return;
  canvas.add_polyline({left_peak, peak}).stroke(red_ink, 2);
  canvas.move_to(local.to_pixel(lean, height + 0.15))
      .quadratic_to(local.to_pixel(lean - 0.2, height + 0.45),
                    local.to_pixel(lean + 0.15, height + 0.55))
      .quadratic_to(local.to_pixel(lean + 0.5, height + 0.62),
                    local.to_pixel(lean + 0.45, height + 0.9))
      .stroke(sepia, 1.2, 0.55);
}

void draw_hill(Canvas& canvas, const SymbolInstance& instance) {
  SymbolSpace local(instance);
  const double height = local.next_uniform(0.55f, 0.8f);
  const Point crown = local.to_pixel(local.next_uniform(-0.15f, 0.1f), height),
              right_end = local.to_pixel(1, 0);
  const auto skyline = [&]() -> Canvas& {
    return canvas.move_to(local.to_pixel(-1, 0))
        .quadratic_to(local.to_pixel(-0.5, height), crown)
        .quadratic_to(local.to_pixel(0.45, height), right_end);
  };
  skyline().fill(instance.background);
  canvas.move_to(crown)
      .quadratic_to(local.to_pixel(0.45, height), right_end)
      .line_to(local.to_pixel(0.35, 0))
      .quadratic_to(local.to_pixel(0.35, 0.6 * height), crown)
      .fill(shadow_color, 0.33);
  skyline().stroke(sepia, 0.9, 0.9);
}

void draw_trunk(Canvas& canvas, const SymbolSpace& local) {
  canvas.add_polyline({local.to_pixel(0, 0), local.to_pixel(0, 0.8)}).stroke(sepia, 0.9);
}

void draw_broadleaf(Canvas& canvas, const SymbolInstance& instance) {
  SymbolSpace local(instance);
  draw_trunk(canvas, local);
  const Rgb leaves = mix(rgb(0xa3ad6c), rgb(0x84995c), float(local.next_uniform(0, 1)));
  canvas.add_circle(local.jitter(-0.42, 1.05, 0.08f), 0.55 * instance.size);
  canvas.add_circle(local.jitter(0.42, 1.05, 0.08f), 0.55 * instance.size);
  canvas.add_circle(local.jitter(0, 1.55, 0.1f), 0.62 * instance.size)
      .stroke(sepia, 1.4, 0.9)
      .fill(leaves);
  canvas.add_circle(local.to_pixel(0.42, 1), 0.48 * instance.size).fill(rgb(0x4a5a30), 0.35);
}

void draw_conifer(Canvas& canvas, const SymbolInstance& instance) {
  SymbolSpace local(instance);
  draw_trunk(canvas, local);
  const Point tip = local.to_pixel(0, local.next_uniform(2.4f, 3)),
              right = local.to_pixel(0.8, 0.45);
  const Point waist = local.to_pixel(0.33, 1.35), bough = local.to_pixel(0.56, 1.3);
  canvas
      .add_polyline({tip, bough, waist, right, local.to_pixel(-0.8, 0.45),
                     local.to_pixel(-0.33, 1.35), local.to_pixel(-0.56, 1.3)})
      .close_path()
      .stroke(sepia, 1.3, 0.9)
      .fill(rgb(0x84986c));
  canvas.add_polyline({tip, bough, waist, right, local.to_pixel(0.05, 0.45)})
      .fill(rgb(0x34482e), 0.45);
}

void draw_palm(Canvas& canvas, const SymbolInstance& instance) {
  SymbolSpace local(instance);
  const double lean = local.next_uniform(-0.35f, 0.35f), height = local.next_uniform(1.8f, 2.3f);
  const Point crown = local.to_pixel(lean, height);
  canvas.move_to(local.to_pixel(0, 0))
      .quadratic_to(local.to_pixel(-lean / 2, height / 2), crown)
      .stroke(sepia, 0.9);
  for (const Point frond : {Point{1.15, -0.55}, Point{1, 0.35}}) {
    for (const double side : {-1.0, 1.0}) {
      canvas.move_to(crown)
          .quadratic_to(local.to_pixel(lean + side * frond.x * 0.55, height + frond.y / 2 + 0.65),
                        local.to_pixel(lean + side * frond.x, height + frond.y))
          .close_path();
    }
  }
  canvas.stroke(sepia, 1.1, 0.9).fill(rgb(0x6f9450));
}

/// Blades of grass; a marsh adds water lines.
void draw_tuft(Canvas& canvas, const SymbolInstance& instance) {
  SymbolSpace local(instance);
  for (const double side : {-1.0, 0.0, 1.0}) {
    canvas.add_polyline(
        {local.to_pixel(0.22 * side, 0), local.jitter(0.5 * side, side == 0 ? 0.85 : 0.6, 0.08f)});
  }
  const bool is_marsh = instance.symbol == Symbol::marsh;
  if (is_marsh) {
    canvas.add_polyline({local.to_pixel(-1, 0), local.to_pixel(1, 0)})
        .add_polyline({local.to_pixel(-0.4, -0.45), local.to_pixel(0.6, -0.45)});
  }
  canvas.stroke(sepia, 0.65, is_marsh ? 0.8 : 0.45);
}

void draw_dune(Canvas& canvas, const SymbolInstance& instance) {
  SymbolSpace local(instance);
  const Point crest = local.jitter(0.15, 0.4, 0.08f);
  canvas.move_to(local.to_pixel(-1, 0))
      .quadratic_to(local.to_pixel(-0.3, 0.08), crest)
      .quadratic_to(local.to_pixel(0.5, 0.08), local.to_pixel(1, 0.02));
  canvas.stroke(shadow_color, 0.75, 0.75);
  for (int grain = 0; grain < 4; ++grain) {
    canvas.add_circle(local.jitter(0.1 + 0.2 * grain, -0.1, 0.2f), 0.5);
  }
  canvas.fill(shadow_color, 0.7);
}

}  // namespace

void draw_symbol(Canvas& canvas, const SymbolInstance& instance) {
  switch (instance.symbol) {
    case Symbol::mountain:
    case Symbol::volcano:
      return draw_mountain(canvas, instance);
    case Symbol::hill:
      return draw_hill(canvas, instance);
    case Symbol::broadleaf:
      return draw_broadleaf(canvas, instance);
    case Symbol::conifer:
      return draw_conifer(canvas, instance);
    case Symbol::palm:
      return draw_palm(canvas, instance);
    case Symbol::marsh:
    case Symbol::grass:
      return draw_tuft(canvas, instance);
    case Symbol::dune:
      return draw_dune(canvas, instance);
  }
}

}  // namespace worldfarm::render
