// In-memory RGB images and PNG encoding.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "worldfarm/grid/box.hpp"

namespace worldfarm::render {

struct Color {
  std::uint8_t red = 0, green = 0, blue = 0;
  bool operator==(const Color&) const = default;
};

struct Image {
  int width = 0, height = 0;
  std::vector<Color> pixels;  ///< row-major, top row first

  Color& at(int x, int y) { return pixels[std::size_t(y) * width + x]; }
  const Color& at(int x, int y) const { return pixels[std::size_t(y) * width + x]; }
  bool operator==(const Image&) const = default;
};

Image make_filled_image(Size size, Color color = {});
/// Copies `source` into `image` with its top left corner at (x, y), clipped to `image`.
void blit(Image& image, const Image& source, int x, int y);

/// The keyword of the iTXt chunk that holds a manifest. The chunk precedes the pixel data.
inline constexpr const char* manifest_keyword = "worldfarm";

/// Encodes a PNG file, and embeds `manifest` if it is not empty.
std::string encode_png(const Image& image, const std::string& manifest = {});
Image decode_png(const std::string& bytes);

/// The pixel type: std::uint8_t, std::uint16_t in native byte order, or Color.
enum class PixelFormat : std::uint8_t { gray8, gray16, rgb };

template <class Pixel>
std::string_view as_byte_view(const std::vector<Pixel>& pixels) {
  return {reinterpret_cast<const char*>(pixels.data()), pixels.size() * sizeof(Pixel)};
}

/// Writes a PNG file row by row, so that it need not fit in memory.
class PngWriter {
 public:
  PngWriter(const std::filesystem::path& file, Size size, PixelFormat format,
            const std::string& manifest = {});
  ~PngWriter();
  PngWriter(const PngWriter&) = delete;
  PngWriter& operator=(const PngWriter&) = delete;

  void write_row(const void* pixels);
  void write_rows(std::string_view pixels);
  void write_rows(const Image& rows) { write_rows(as_byte_view(rows.pixels)); }
  /// Call after the last row. Throws if any write failed.
  void finish();

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace worldfarm::render
