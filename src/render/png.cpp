// PNG encoding and decoding through libpng.
#include <png.h>
#include <zlib.h>

#include <bit>
#include <cerrno>
#include <format>
#include <fstream>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "worldfarm/render/image.hpp"
#include "worldfarm/util/errors.hpp"

namespace worldfarm::render {
namespace {

static_assert(sizeof(Color) == 3);

constexpr std::int64_t max_decoded_pixel_count = 1 << 28;

class PngEncoder {
 public:
  using Sink = std::function<void(const char* bytes, std::size_t byte_count)>;

  explicit PngEncoder(Sink sink)
      : sink_(std::move(sink)),
        png_(png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, throw_png_error, nullptr)),
        info_(png_create_info_struct(png_)) {}
  ~PngEncoder() { png_destroy_write_struct(&png_, &info_); }
  PngEncoder(const PngEncoder&) = delete;
  PngEncoder& operator=(const PngEncoder&) = delete;

  void begin(Size size, PixelFormat format, std::string manifest) {
    if (!info_) throw std::bad_alloc();
    png_set_write_fn(png_, &sink_, write_to_sink, [](png_structp) {});
    png_set_IHDR(png_, info_, size.width, size.height, format == PixelFormat::gray16 ? 16 : 8,
                 format == PixelFormat::rgb ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_GRAY,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    // Terrain images rarely repeat, so a search for matches is slow and saves little.
    png_set_filter(png_, 0, PNG_FILTER_PAETH);
    png_set_compression_strategy(png_, Z_RLE);
    if (!manifest.empty()) {
      std::string keyword = manifest_keyword;
      png_text text{};
      text.compression = PNG_ITXT_COMPRESSION_NONE;
      text.key = keyword.data();
      text.text = manifest.data();
      png_set_text(png_, info_, &text, 1);
    }
    png_write_info(png_, info_);
    if (std::endian::native == std::endian::little) png_set_swap(png_);
  }
  void write_row(const void* pixels) { png_write_row(png_, static_cast<png_const_bytep>(pixels)); }
  void write_rows(std::string_view pixels) {
    const std::size_t row_bytes = png_get_rowbytes(png_, info_);
    for (std::size_t offset = 0; offset < pixels.size(); offset += row_bytes) {
      write_row(&pixels[offset]);
    }
  }
  void end() { png_write_end(png_, nullptr); }

 private:
  [[noreturn]] static void throw_png_error(png_structp /*png*/, png_const_charp cause) {
    throw std::runtime_error(std::format("cannot write a PNG image: {}", cause));
  }
  static void write_to_sink(png_structp png, png_bytep bytes, std::size_t byte_count) {
    (*static_cast<Sink*>(png_get_io_ptr(png)))(reinterpret_cast<const char*>(bytes), byte_count);
  }

  Sink sink_;
  png_structp png_;
  png_infop info_;
};

}  // namespace

std::string encode_png(const Image& image, const std::string& manifest) {
  std::string file;
  PngEncoder encoder(
      [&](const char* bytes, std::size_t byte_count) { file.append(bytes, byte_count); });
  encoder.begin({image.width, image.height}, PixelFormat::rgb, manifest);
  encoder.write_rows(as_byte_view(image.pixels));
  encoder.end();
  return file;
}

Image decode_png(const std::string& bytes) {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  const std::unique_ptr<png_image, decltype(&png_image_free)> owner(&png, png_image_free);
  if (png_image_begin_read_from_memory(&png, bytes.data(), bytes.size())) {
    const Size size{int(png.width), int(png.height)};
    if (size.cell_count() > max_decoded_pixel_count) {
      throw UsageError(std::format("a PNG image of {}x{} is too large; the limit is {} pixels",
                                   size.width, size.height, max_decoded_pixel_count));
    }
    Image image = make_filled_image(size);
    png.format = PNG_FORMAT_RGB;
    if (png_image_finish_read(&png, nullptr, image.pixels.data(), 0, nullptr)) return image;
  }
  throw UsageError(std::format("cannot read a PNG image: {}", png.message));
}

struct PngWriter::Impl {
  explicit Impl(const std::filesystem::path& file) : path(file), stream(file, std::ios::binary) {
    check_stream();
  }
  void check_stream() const {
    if (!stream) {
      throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
    }
  }

  std::filesystem::path path;
  std::ofstream stream;
  PngEncoder encoder{[this](const char* bytes, std::size_t byte_count) {
    stream.write(bytes, std::streamsize(byte_count));
    check_stream();
  }};
};

PngWriter::PngWriter(const std::filesystem::path& file, Size size, PixelFormat format,
                     const std::string& manifest)
    : impl_(std::make_unique<Impl>(file)) {
  impl_->encoder.begin(size, format, manifest);
}

PngWriter::~PngWriter() = default;

void PngWriter::write_row(const void* pixels) { impl_->encoder.write_row(pixels); }

void PngWriter::write_rows(std::string_view pixels) { impl_->encoder.write_rows(pixels); }

void PngWriter::finish() {
  impl_->encoder.end();
  impl_->stream.close();
  impl_->check_stream();
}

}  // namespace worldfarm::render
