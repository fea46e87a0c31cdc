// Encodes the time-lapse as a looping GIF.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <format>
#include <memory>
#include <new>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <gif_lib.h>

#include "worldfarm/formats/images.hpp"
#include "worldfarm/render/picture.hpp"
#include "worldfarm/util/files.hpp"

#if GIFLIB_MAJOR >= 6
// giflib exports this function, but declares it only in a header that is not installed.
extern "C" int GifQuantizeBuffer(unsigned width, unsigned height, int* colors,
                                 const GifByteType* red, const GifByteType* green,
                                 const GifByteType* blue, GifByteType* indices,
                                 GifColorType* palette);
#endif

namespace worldfarm::formats {
namespace {

constexpr std::size_t max_frame_count = 300;
constexpr std::uintmax_t max_frame_bytes = 1 << 26;
constexpr int frame_centiseconds = 8, last_frame_centiseconds = 250, palette_size = 256;

class GifEncoder {
 public:
  explicit GifEncoder(Size size) : size_(size), file_(EGifOpen(&bytes_, append_bytes, nullptr)) {
    if (!file_) throw std::bad_alloc();
    EGifSetGifVersion(file_.get(), true);
    check_status(EGifPutScreenDesc(file_.get(), size.width, size.height, 8, 0, nullptr));
    constexpr std::string_view application = "NETSCAPE2.0";
    constexpr std::array<GifByteType, 3> infinite_loop{1, 0, 0};
    check_status(EGifPutExtensionLeader(file_.get(), APPLICATION_EXT_FUNC_CODE));
    check_status(EGifPutExtensionBlock(file_.get(), application.size(), application.data()));
    check_status(EGifPutExtensionBlock(file_.get(), infinite_loop.size(), infinite_loop.data()));
    check_status(EGifPutExtensionTrailer(file_.get()));
  }

  /// Rescales `image` if its size differs from the animation's.
  void add_frame(const render::Image& image, int centiseconds) {
    std::vector<GifByteType> red, green, blue, indices(size_.cell_count());
    for (int y = 0; y < size_.height; ++y) {
      for (int x = 0; x < size_.width; ++x) {
        const render::Color color =
            image.at(x * image.width / size_.width, y * image.height / size_.height);
        red.push_back(color.red);
        green.push_back(color.green);
        blue.push_back(color.blue);
      }
    }
    std::array<GifColorType, palette_size> colors{};
    int color_count = palette_size;
    check_status(GifQuantizeBuffer(size_.width, size_.height, &color_count, red.data(),
                                   green.data(), blue.data(), indices.data(), colors.data()));
    const ColorMapObject palette{palette_size, 8, false, colors.data()};

    const GraphicsControlBlock control{DISPOSE_DO_NOT, false, centiseconds, NO_TRANSPARENT_COLOR};
    std::array<GifByteType, 4> block{};
    EGifGCBToExtension(&control, block.data());
    check_status(EGifPutExtension(file_.get(), GRAPHICS_EXT_FUNC_CODE, block.size(), block.data()));
    check_status(EGifPutImageDesc(file_.get(), 0, 0, size_.width, size_.height, false, &palette));
    check_status(EGifPutLine(file_.get(), indices.data(), int(indices.size())));
  }

  const std::string& finish() {
    file_.reset();
    return bytes_;
  }

 private:
  struct Closer {
    void operator()(GifFileType* file) const { EGifCloseFile(file, nullptr); }
  };
  static int append_bytes(GifFileType* file, const GifByteType* bytes, int count) {
    static_cast<std::string*>(file->UserData)->append(reinterpret_cast<const char*>(bytes), count);
    return count;
  }
  void check_status(int status) const {
    if (status == GIF_OK) return;
    throw std::runtime_error(
        std::format("cannot write the time-lapse: giflib error {}", file_->Error));
  }

  Size size_;
  std::string bytes_;
  std::unique_ptr<GifFileType, Closer> file_;
};

}  // namespace

std::string encode_time_lapse_frame(const Field<float>& heights) {
  return render::encode_png(render::draw_heights(heights));
}

void save_time_lapse(const std::vector<std::filesystem::path>& frames,
                     const std::filesystem::path& path) {
  if (frames.empty()) throw std::runtime_error("cannot write the time-lapse: there are no frames");
  const auto read_frame = [&](std::size_t i) {
    return render::decode_png(read_file(frames[i], max_frame_bytes));
  };
  const render::Image last_frame = read_frame(frames.size() - 1);
  GifEncoder gif({last_frame.width, last_frame.height});
  const std::size_t step_count = std::min(frames.size(), max_frame_count) - 1;
  for (std::size_t step = 0; step < step_count; ++step) {
    gif.add_frame(read_frame(step * (frames.size() - 1) / step_count), frame_centiseconds);
  }
  gif.add_frame(last_frame, last_frame_centiseconds);
  write_file(path, gif.finish());
}

}  // namespace worldfarm::formats
