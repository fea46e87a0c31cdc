// The ESRI ASCII grid: a header of "keyword number" lines, then the heights, north row first.
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <format>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "byte_files.hpp"
#include "georeference.hpp"
#include "strips.hpp"
#include "table.hpp"
#include "worldfarm/util/errors.hpp"
#include "worldfarm/util/text.hpp"

namespace worldfarm::formats {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 10> ascii_grid_keywords{
    "ncols",     "nrows",    "xllcorner", "yllcorner", "xllcenter",
    "yllcenter", "cellsize", "dx",        "dy",        "nodata_value"};

/// Splits a file into whitespace-separated tokens, and tracks the line number for errors.
class AsciiGridTokenizer {
 public:
  explicit AsciiGridTokenizer(const fs::path& file) : input_(file) {
    const std::string prefix = input_.read_at(0, max_token_bytes);
    offset_ = std::ssize(prefix) - std::ssize(text::strip_utf8_bom(prefix));
    advance();
  }

  std::int64_t file_bytes() const { return input_.size(); }
  /// The current token; empty at the end of the file.
  std::string_view token() const { return std::string_view(buffer_).substr(start_, end_ - start_); }

  void advance() {
    for (start_ = end_;; ++start_) {
      if (buffer_.size() - start_ <= max_token_bytes && offset_ < input_.size()) refill_buffer();
      if (start_ == buffer_.size() || !is_space(buffer_[start_])) break;
      line_number_ += buffer_[start_] == '\n';
    }
    for (end_ = start_; end_ < buffer_.size() && !is_space(buffer_[end_]);) ++end_;
    if (end_ - start_ > max_token_bytes) {
      throw_token_error("is too long for a number; separate numbers with spaces");
    }
  }

  /// Parses and consumes the current token. ArcGIS writes decimal commas in many European locales.
  double read_number() {
    const std::size_t comma = token().find(',');
    std::string with_point;
    if (comma != std::string_view::npos) {
      const bool is_ambiguous = token().size() - comma == 4 && !token().starts_with("0,");
      if (is_ambiguous && !has_decimal_commas_) {
        throw_token_error(
            "is ambiguous: its comma may be a decimal or a thousands separator; write numbers as "
            "1234.5");
      }
      has_decimal_commas_ = true;
      with_point = token();
      with_point[comma] = '.';
    }
    std::string_view digits = with_point.empty() ? token() : with_point;
    if (digits.starts_with('+')) digits.remove_prefix(1);
    double number = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
    if (error != std::errc{} || end != digits.end()) {
      throw_token_error("is not a number; write numbers as 1234.5, separated by spaces");
    }
    advance();
    return number;
  }

  [[noreturn]] void throw_token_error(std::string_view reason) const {
    std::string excerpt(token().substr(0, 24));
    std::ranges::replace_if(excerpt, [](char c) { return c < ' ' || c > '~'; }, '?');
    throw UsageError(std::format("line {}: '{}' {}", line_number_, excerpt, reason));
  }

 private:
  /// GDAL may write the lowest double in fixed notation, which has 309 digits.
  static constexpr std::size_t max_token_bytes = 400, block_bytes = 1 << 16;

  static bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
  void refill_buffer() {
    buffer_.erase(0, start_).append(input_.read_at(offset_, block_bytes));
    offset_ += block_bytes;
    start_ = 0;
  }

  InputFile input_;
  std::string buffer_;
  std::size_t start_ = 0, end_ = 0;
  std::int64_t offset_ = 0, line_number_ = 1;
  bool has_decimal_commas_ = false;
};

/// Leaves `tokens` at the first height.
HeightFile read_ascii_grid_header(AsciiGridTokenizer& tokens) {
  std::map<std::string, double> header;
  while (true) {
    const std::string keyword = text::to_lower(tokens.token());
    if (!std::ranges::contains(ascii_grid_keywords, keyword)) break;
    if (header.contains(keyword)) {
      tokens.throw_token_error("appears twice in the header; remove one");
    }
    tokens.advance();
    if (tokens.token().empty()) throw UsageError(truncated_file_message);
    header[keyword] = tokens.read_number();
  }
  const auto get_dimension = [&](const char* keyword) {
    if (!header.contains(keyword)) {
      if (tokens.token().empty()) throw UsageError(truncated_file_message);
      tokens.throw_token_error(
          std::format("comes before any {}; an ESRI ASCII grid is plain UTF-8 text that "
                      "begins with ncols and nrows",
                      keyword));
    }
    const double cell_count = header[keyword];
    if (cell_count != std::floor(cell_count)) {
      throw UsageError(
          std::format("{} = {} is not an integer", keyword, text::format_number(cell_count)));
    }
    return std::int64_t(std::clamp(cell_count, -1e18, 1e18));
  };
  const std::int64_t width = get_dimension("ncols");
  HeightFile file{validate_raster_size(width, get_dimension("nrows"))};
  if (2 * file.size.cell_count() > tokens.file_bytes()) {
    throw UsageError(
        std::format("{} bytes are too few for the {}x{} cells that the header declares: {}",
                    tokens.file_bytes(), width, file.size.height, truncated_file_message));
  }
  file.no_data_value = float(header.try_emplace("nodata_value", gis_no_data_value).first->second);
  return file;
}

void read_ascii_grid_rows(const fs::path& path, Box box, const RowSink& sink) {
  AsciiGridTokenizer tokens(path);
  const Size size = read_ascii_grid_header(tokens).size;
  std::vector<float> values(box.width);
  for (int y = 0; y < box.bottom(); ++y) {
    for (int x = 0; x < size.width; ++x) {
      if (tokens.token().empty()) {
        throw UsageError(std::format("the data ends in row {} of {}: {}", y + 1, size.height,
                                     truncated_file_message));
      }
      if (box.contains({x, y})) {
        values[x - box.x] = float(tokens.read_number());
      } else if (tokens.token().contains(',')) {
        tokens.read_number();  // may establish that later commas are decimal separators
      } else {
        tokens.advance();
      }
    }
    if (y >= box.y) sink(y, values);
  }
  if (box.bottom() == size.height && !tokens.token().empty()) {
    tokens.throw_token_error("comes after the last cell; check ncols and nrows");
  }
}

HeightFile open_ascii_grid(const fs::path& path, const ImportOptions& /*options*/) {
  AsciiGridTokenizer tokens(path);
  HeightFile file = read_ascii_grid_header(tokens);
  file.read = [path](Box box, const RowSink& sink) { read_ascii_grid_rows(path, box, sink); };
  return file;
}

bool is_ascii_grid(const fs::path& file, std::string_view prefix,
                   const ImportOptions& /*options*/) {
  prefix = text::strip_utf8_bom(prefix);
  prefix.remove_prefix(std::min(prefix.size(), prefix.find_first_not_of(" \t\r\n")));
  const std::string first_keyword = text::to_lower(prefix.substr(0, 5));
  return first_keyword == "ncols" || first_keyword == "nrows" ||
         text::to_lower(file.extension().string()) == ".asc";
}

/// Formats one line with two decimals. A negative height never rounds to 0.
std::string format_ascii_grid_row(std::span<const float> heights) {
  constexpr int max_field_bytes = 16;
  std::string line(heights.size() * max_field_bytes, ' ');
  char* output = line.data();
  for (const float height_m : heights) {
    const int magnitude_cm =
        std::max(int(std::lrint(std::abs(height_m) * 100.0)), height_m < 0 ? 1 : 0);
    if (height_m < 0) *output++ = '-';
    output = std::to_chars(output, output + max_field_bytes - 5, magnitude_cm / 100).ptr;
    *output++ = '.';
    *output++ = char('0' + magnitude_cm / 10 % 10);
    *output++ = char('0' + magnitude_cm % 10);
    ++output;
  }
  line.resize(output - line.data());
  line.back() = '\n';
  return line;
}

void save_ascii_grid(const Job& job) {
  const Grid& grid = job.world.grid();
  const GeographicBounds bounds = compute_geographic_bounds(grid, job.options.region);
  // The format requires square cells. For other cell shapes, the latitudes are preserved.
  const double cell_degrees = bounds.height / grid.height;
  const double west = bounds.west + (bounds.width - cell_degrees * grid.width) / 2;
  const double south = bounds.north - bounds.height;
  OutputFile file(job.path);
  file.write(std::format(
      "ncols {}\nnrows {}\nxllcorner {}\nyllcorner {}\ncellsize {}\nNODATA_value -99999\n",
      grid.width, grid.height, text::format_number(west), text::format_number(south),
      text::format_number(cell_degrees)));
  for (const Box& strip : partition_into_strips(grid.box())) {
    const Field<float> heights = read_layer_in_parallel(job.world, Layer::elevation, strip);
    run_ordered_pipeline(
        strip.height,
        [&](std::int64_t i) {
          return format_ascii_grid_row({heights.row(strip.y + int(i)), std::size_t(grid.width)});
        },
        [&](std::int64_t, const std::string& line) { file.write(line); });
  }
  file.finish();
}

}  // namespace

Format make_ascii_grid_format() {
  return {.name = "asc",
          .help = "Heights as an ESRI ASCII grid, in metres",
          .get_filename = always("elevation.asc"),
          .save = save_ascii_grid,
          .load = Loader{is_ascii_grid, open_ascii_grid}};
}

}  // namespace worldfarm::formats
