// Heights as a grayscale PNG image, with one pixel per cell.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <format>
#include <functional>
#include <new>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <png.h>

#include "byte_files.hpp"
#include "quantization.hpp"
#include "table.hpp"
#include "worldfarm/render/image.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::formats {
namespace {

namespace fs = std::filesystem;

/// An interlaced image cannot be decoded row by row, so all requested rows are buffered.
constexpr std::int64_t max_interlaced_bytes = 256 << 20;
/// The upper bound of deflate's compression ratio.
constexpr std::int64_t max_deflate_ratio = 1032;

/// Decodes a PNG file once. Palettes and bit depths below 8 are expanded.
class PngReader {
 public:
  explicit PngReader(const fs::path& path) : input_(path) {
    if (!handles_.info) throw std::bad_alloc();
    png_set_read_fn(png(), &input_, [](png_structp png, png_bytep bytes, std::size_t count) {
      static_cast<InputFile*>(png_get_io_ptr(png))->read(bytes, count);
    });
    // validate_raster_size reports an oversized image more clearly than libpng does.
    png_set_user_limits(png(), PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_read_info(png(), info());
    size_ = validate_raster_size(png_get_image_width(png(), info()),
                                 png_get_image_height(png(), info()));
    if (row_bytes() * size_.height / max_deflate_ratio > input_.size()) {
      throw UsageError(
          std::format("{} bytes are too few for the {}x{} pixels that the header declares: {}",
                      input_.size(), size_.width, size_.height, truncated_file_message));
    }
    png_set_expand(png());
    pass_count_ = png_set_interlace_handling(png());
    png_read_update_info(png(), info());
  }

  Size size() const { return size_; }
  bool is_16_bit() const { return png_get_bit_depth(png(), info()) == 16; }
  int channel_count() const { return png_get_channels(png(), info()); }

  /// Passes the rows [top, bottom) to `sink`.
  void read_rows(int top, int bottom, const std::function<void(int y, const png_byte* row)>& sink) {
    const std::int64_t buffered_row_count = pass_count_ > 1 ? bottom - top : 0;
    if (buffered_row_count > 0 && row_bytes() * size_.height > max_interlaced_bytes) {
      throw UsageError(std::format(
          "the image is interlaced and exceeds {} MiB of pixels; save it without interlacing",
          max_interlaced_bytes >> 20));
    }
    std::vector<png_byte> rows((buffered_row_count + 1) * row_bytes());
    for (int pass = 1; pass <= pass_count_; ++pass) {
      for (int y = 0; y < (pass == pass_count_ ? bottom : size_.height); ++y) {
        const bool is_requested = y >= top && y < bottom;
        png_byte* row =
            &rows[(is_requested && buffered_row_count > 0 ? y - top : buffered_row_count) *
                  row_bytes()];
        png_read_row(png(), row, nullptr);
        if (is_requested && pass == pass_count_) sink(y, row);
      }
    }
    if (bottom == size_.height) png_read_end(png(), info());
  }

  std::optional<std::string> read_manifest() const {
    png_textp texts = nullptr;
    const int count = png_get_text(png(), info(), &texts, nullptr);
    for (const png_text& text : std::span(texts, count)) {
      if (std::string_view(text.key) == render::manifest_keyword) return text.text;
    }
    return std::nullopt;
  }

 private:
  struct Handles {
    Handles() = default;
    Handles(const Handles&) = delete;
    Handles& operator=(const Handles&) = delete;
    ~Handles() { png_destroy_read_struct(&png, &info, nullptr); }
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, throw_png_error,
                                             [](png_structp, png_const_charp) {});
    png_infop info = png_create_info_struct(png);
  };

  [[noreturn]] static void throw_png_error(png_structp /*png*/, png_const_charp cause) {
    throw UsageError(std::format("the PNG file is corrupt ({}); save it again", cause));
  }
  png_structp png() const { return handles_.png; }
  png_infop info() const { return handles_.info; }
  std::int64_t row_bytes() const { return std::int64_t(png_get_rowbytes(png(), info())); }

  InputFile input_;
  Handles handles_;
  Size size_;
  int pass_count_ = 1;
};

/// If `is_rgb_encoded`, the red, green and blue channels form one 24-bit integer.
void read_png_rows(const fs::path& path, bool is_rgb_encoded, Box box, const RowSink& sink) {
  PngReader reader(path);
  const int channel_count = reader.channel_count();
  const bool is_16_bit = reader.is_16_bit(), is_rgb = channel_count >= 3,
             has_alpha = channel_count % 2 == 0;
  std::vector<float> values(box.width);
  reader.read_rows(box.y, box.bottom(), [&](int y, const png_byte* row) {
    for (int x = box.x; x < box.right(); ++x) {
      const auto get_sample = [&](int channel) {
        const int i = x * channel_count + channel;
        return is_16_bit ? row[2 * i] << 8 | row[2 * i + 1] : row[i];
      };
      const int red = get_sample(0), green = get_sample(is_rgb ? 1 : 0),
                blue = get_sample(is_rgb ? 2 : 0);
      float& value = values[x - box.x];
      if (has_alpha && get_sample(channel_count - 1) == 0) {
        value = missing_value;
      } else if (is_rgb_encoded) {
        value = float(red << 16 | green << 8 | blue);
      } else {
        value = is_rgb ? get_gray_level(float(red), float(green), float(blue), {x, y}) : float(red);
      }
    }
    sink(y, values);
  });
}

/// Detects truncation without decoding. Some programs append bytes after the IEND chunk.
void check_png_trailer(const fs::path& path) {
  constexpr std::int64_t tail_bytes = 1 << 16;
  InputFile input(path);
  const std::string tail =
      input.read_at(std::max<std::int64_t>(0, input.size() - tail_bytes), tail_bytes);
  if (!tail.contains("IEND")) throw UsageError(truncated_file_message);
}

HeightFile open_png(const fs::path& path, const ImportOptions& options) {
  const PngReader reader(path);
  check_png_trailer(path);
  const PngEncoding encoding = options.png_encoding;
  const bool is_rgb_encoded = encoding != PngEncoding::gray;
  HeightFile heights{reader.size()};
  heights.read = [=](Box box, const RowSink& sink) {
    read_png_rows(path, is_rgb_encoded, box, sink);
  };
  heights.manifest = reader.read_manifest();
  if (!is_rgb_encoded) {
    heights.scale = reader.is_16_bit() ? gray16_scale : gray8_scale;
    heights.white_level = reader.is_16_bit() ? gray16_white_level : gray8_white_level;
  } else if (reader.is_16_bit() || reader.channel_count() < 3) {
    throw UsageError(std::format("relief.colours = {} requires an 8-bit RGB image",
                                 png_encoding_names[std::to_underlying(encoding)]));
  } else {
    heights.scale = encoding == PngEncoding::terrarium ? HeightScale{1.0 / 256, -32768}
                                                       : HeightScale{0.1, -1e4};
    heights.white_level = (1 << 24) - 1;
  }
  return heights;
}

bool is_png(const fs::path& /*path*/, std::string_view prefix, const ImportOptions& /*options*/) {
  return prefix.starts_with("\x89PNG");
}

void save_png16(const Job& job) {
  render::PngWriter png(job.path, job.world.grid().size(), render::PixelFormat::gray16,
                        job.options.manifest);
  for_each_quantized_strip(job, gray16_scale, gray16_white_level, [&](const auto& samples) {
    png.write_rows(render::as_byte_view(samples));
  });
  png.finish();
}

void save_png8(const Job& job) {
  render::PngWriter png(job.path, job.world.grid().size(), render::PixelFormat::gray8,
                        job.options.manifest);
  for_each_quantized_strip(job, gray8_scale, gray8_white_level, [&](const auto& samples) {
    png.write_rows(std::string(samples.begin(), samples.end()));
  });
  png.finish();
}

}  // namespace

Format make_png16_format() {
  return {.name = "elevation",
          .help = "Heights as a 16-bit grey PNG: metres + 32768",
          .get_filename = always("elevation.png"),
          .save = save_png16,
          .load = Loader{is_png, open_png}};
}

Format make_png8_format() {
  return {.name = "elevation8",
          .help = "Heights as an 8-bit grey PNG: 80 m per level, land from 128 up",
          .get_filename = always("elevation8.png"),
          .save = save_png8,
          .load = Loader{is_png, open_png}};
}

}  // namespace worldfarm::formats
