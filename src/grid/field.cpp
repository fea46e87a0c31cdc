#include "worldfarm/grid/field.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>
#include <type_traits>

namespace worldfarm {
namespace {

constexpr std::size_t cache_line_bytes = 64, page_bytes = 4096, huge_page_bytes = 2 << 20;

/// An odd number of 16-cell blocks, so that rows do not map to the same cache sets.
std::ptrdiff_t compute_stride(int width) { return ((width + 2 * halo_width + 15) / 16 | 1) * 16; }

/// Specializes small sizes: halo columns are a few bytes wide, and a fixed-size memcpy is inlined.
void copy_rows(void* destination, std::ptrdiff_t destination_stride, const void* source,
               std::ptrdiff_t source_stride, std::size_t row_bytes, int row_count) {
  const auto copy = [&](auto size) {
    for (int y = 0; y < row_count; ++y) {
      std::memcpy(static_cast<char*>(destination) + y * destination_stride,
                  static_cast<const char*>(source) + y * source_stride, size);
    }
  };
  if (row_bytes == 1) return copy(std::integral_constant<std::size_t, 1>{});
  if (row_bytes == 2) return copy(std::integral_constant<std::size_t, 2>{});
  if (row_bytes == 4) return copy(std::integral_constant<std::size_t, 4>{});
  if (row_bytes == 8) return copy(std::integral_constant<std::size_t, 8>{});
  copy(row_bytes);
}

}  // namespace

void UntypedField::FreeDeleter::operator()(std::byte* memory) const { std::free(memory); }

UntypedField::UntypedField(Box box, int element_size)
    : box_(box), element_size_(element_size), stride_(compute_stride(std::max(box.width, 0))) {
  const std::size_t leading_bytes = (halo_width * stride_ + halo_width) * element_size;
  const std::size_t trailing_bytes =
      ((std::max(box.height, 0) + halo_width) * stride_ + row_padding) * element_size;
  const std::size_t size = leading_bytes + trailing_bytes + cache_line_bytes;
  memory_.reset(static_cast<std::byte*>(std::calloc(size, 1)));
  if (!memory_) throw std::bad_alloc();
  const auto address = reinterpret_cast<std::uintptr_t>(memory_.get());
  first_cell_ =
      memory_.get() + leading_bytes +
      (cache_line_bytes - (address + leading_bytes) % cache_line_bytes) % cache_line_bytes;
  if (size >= 2 * huge_page_bytes) {
    // Huge pages reduce page faults. This is only a hint, so an error is ignored.
    madvise(memory_.get() + (page_bytes - address % page_bytes), size - page_bytes, MADV_HUGEPAGE);
  }
}

UntypedField UntypedField::clone() const {
  if (!memory_) return {};
  UntypedField copy(box_, element_size_);
  copy.has_fixed_boundary_ = has_fixed_boundary_;
  copy.copy_from(*this, box_.expand(halo_width, halo_width));
  return copy;
}

void UntypedField::copy_from(const UntypedField& source, Box region, int dx, int dy) {
  if (region.empty()) return;
  copy_rows(bytes(region.x + dx, region.y + dy), stride_ * element_size_,
            source.bytes(region.x, region.y), source.stride_ * element_size_,
            std::size_t(region.width) * element_size_, region.height);
}

char* UntypedField::pack(Box region, char* buffer) const {
  if (region.empty()) return buffer;
  const std::ptrdiff_t row_bytes = std::ptrdiff_t{region.width} * element_size_;
  copy_rows(buffer, row_bytes, bytes(region.x, region.y), stride_ * element_size_, row_bytes,
            region.height);
  return buffer + row_bytes * region.height;
}

const char* UntypedField::unpack(Box region, const char* buffer) {
  if (region.empty()) return buffer;
  const std::ptrdiff_t row_bytes = std::ptrdiff_t{region.width} * element_size_;
  copy_rows(bytes(region.x, region.y), stride_ * element_size_, buffer, row_bytes, row_bytes,
            region.height);
  return buffer + row_bytes * region.height;
}

}  // namespace worldfarm
