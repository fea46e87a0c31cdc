#include "surface.hpp"

#include <algorithm>

namespace worldfarm::render {
namespace {

/// Smaller cells get no synthetic detail.
constexpr float min_detail_cell_pixels = 1.8f;

bool contains_cover(const Plane& cover, Cover first, Cover last) {
  const Box& box = cover.box();
  for (int y = box.y; y < box.bottom(); ++y) {
    const float* row = cover.row(y);
    if (std::any_of(row, row + box.width,
                    [=](float c) { return is_cover_in_range(c, first, last); })) {
      return true;
    }
  }
  return false;
}

/// The antialiased coverage of a smooth outline around the cells with a cover in [first, last]. The
/// outline rounds the corners of cells, but keeps each cell center on its own side.
Plane compute_coverage(const Frame& frame, const Plane& cover, Cover first, Cover last,
                       const Plane& edge_noise) {
  if (!contains_cover(cover, first, last)) return Plane(frame.padded_region());
  const Plane sign = compute_plane(frame.cell_box(), [&, first, last](int x, int y) {
    return is_cover_in_range(cover(x, y), first, last) ? 1.0f : -1.0f;
  });
  const Plane neighbor_mean = frame.average_neighbors(sign);
  const Plane smooth_sign = frame.interpolate(compute_plane(frame.cell_box(), [&](int x, int y) {
    const float center = sign(x, y);
    return center * exact::max(0.3f + 0.7f * center * neighbor_mean(x, y), 0.3f);
  }));
  const Plane level_set = compute_plane(frame.padded_region(), [&](int x, int y) {
    return smooth_sign(x, y) + exact::clamp(0.33f * edge_noise(x, y), -0.29f, 0.29f);
  });
  return compute_plane(frame.padded_region(), [&](int x, int y) {
    const float east = level_set(x + 1, y) - level_set(x - 1, y),
                south = level_set(x, y + 1) - level_set(x, y - 1);
    const float gradient_norm = 0.5f * exact::sqrt(east * east + south * south) + 1e-6f;
    return exact::clamp(0.5f + level_set(x, y) / gradient_norm, 0, 1);
  });
}

Plane shade_heights(const Frame& frame, const Plane& height) {
  const float scale = 0.5f * frame.cell_pixels() / compute_reference_rise_m(frame.cell_km());
  return compute_plane(frame.padded_region(), [&, scale](int x, int y) {
    return compute_hillshade(scale * (height(x + 1, y) - height(x - 1, y)),
                             scale * (height(x, y + 1) - height(x, y - 1)));
  });
}

}  // namespace

float compute_reference_rise_m(float cell_km) { return 640 * exact::pow(cell_km / 20, 0.53f); }

SurfaceCoverage::SurfaceCoverage(const Frame& frame, const Plane& cover) {
  const float cell_pixels = frame.cell_pixels();
  const Plane edge_noise = cell_pixels < min_detail_cell_pixels
                               ? Plane(frame.padded_region())
                               : frame.generate_noise("shores", 1.5f * cell_pixels,
                                                      cell_pixels * min_detail_cells, 0.6f);
  const Plane sea = compute_coverage(frame, cover, Cover::ocean, Cover::inland_sea, edge_noise);
  land = compute_plane(frame.padded_region(), [&](int x, int y) { return 1 - sea(x, y); });
  lake = compute_coverage(frame, cover, Cover::lake, Cover::salt_lake, edge_noise);
  salt_pan = compute_coverage(frame, cover, Cover::salt_pan, Cover::salt_pan, edge_noise);
}

ShadedRelief::ShadedRelief(const Frame& frame, const Plane& cover, float detail_gain) {
  const Box cells = frame.cell_box(), pixels = frame.padded_region();
  const Plane elevation = frame.read(Layer::elevation);
  const Plane ground = compute_plane(cells, [&](int x, int y) {
    const float center = elevation(x, y);
    return is_sea_cover(cover(x, y)) ? 0 : center;
  });
  const Plane neighbor_mean = frame.average_neighbors(ground);
  const float reference_rise_m = compute_reference_rise_m(frame.cell_km());
  const Plane cell_roughness = compute_plane(cells, [&, reference_rise_m](int x, int y) {
    return (5 * exact::abs(ground(x, y) - neighbor_mean(x, y)) + 0.04f * exact::abs(ground(x, y))) /
           reference_rise_m;
  });
  roughness = frame.interpolate(frame.average_neighbors(cell_roughness));

  const float cell_pixels = frame.cell_pixels();
  const Plane base_height = frame.interpolate(ground);
  Plane detail_noise(pixels);
  detail_m = Plane(pixels);
  if (cell_pixels >= min_detail_cell_pixels) {
    detail_noise =
        frame.generate_noise("lumps", 3 * cell_pixels, exact::max(4, cell_pixels / 6), 0.42f);
    const Plane amplitude_m = compute_plane(
        pixels, [&, max_amplitude_m = 0.16f * detail_gain * reference_rise_m](int x, int y) {
          return max_amplitude_m * exact::clamp(1.15f * roughness(x, y) + 0.015f, 0.01f, 1.3f);
        });
    const Plane perturbed_height = compute_plane(pixels, [&](int x, int y) {
      return base_height(x, y) + 1.5f * amplitude_m(x, y) * detail_noise(x, y);
    });
    const Plane gully_offset = compute_gullies(frame, perturbed_height, amplitude_m);
    detail_m = compute_plane(pixels, [&](int x, int y) {
      return perturbed_height(x, y) - base_height(x, y) + gully_offset(x, y);
    });
  }
  height = compute_plane(pixels, [&](int x, int y) { return base_height(x, y) + detail_m(x, y); });
  light = shade_heights(frame, height);

  // The square root is interpolated, because splines of the depth overshoot at a shelf's edge.
  const Plane cell_sqrt_depth = compute_plane(cells, [&](int x, int y) {
    return exact::sqrt(exact::max(ground(x, y) - elevation(x, y), 0));
  });
  const Plane sqrt_depth =
      frame.interpolate(frame.blur_cells(cell_sqrt_depth, 0.55f * exact::ramp(cell_pixels, 2, 8)));
  depth = compute_plane(pixels, [&, noise_amplitude_m = 0.07f * detail_gain * reference_rise_m](
                                    int x, int y) {
    const float base_depth = exact::square(exact::max(sqrt_depth(x, y), 0));
    return base_depth - noise_amplitude_m * detail_noise(x, y) * exact::ramp(base_depth, 0, 500);
  });
  sea_light =
      shade_heights(frame, compute_plane(pixels, [&](int x, int y) { return -depth(x, y); }));
}

}  // namespace worldfarm::render
