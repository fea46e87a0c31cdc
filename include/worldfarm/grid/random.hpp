// Counter-based random numbers: a stateless hash of the seed, a purpose string and a counter.
#pragma once

#include <cstdint>
#include <string_view>

namespace worldfarm {

/// The finalizer of SplitMix64 (Steele, Lea and Flood 2014).
constexpr std::uint64_t mix_bits(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
  x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
  return x ^ (x >> 31);
}

class Random {
 public:
  constexpr Random(std::uint64_t seed, std::string_view purpose) : key_(seed) {
    for (const char character : purpose)
      key_ = generate_bits(static_cast<unsigned char>(character));
  }
  /// An independent stream, for example for one round or one plate.
  constexpr Random derive_stream(std::int64_t stream_index) const {
    return {generate_bits(stream_index), ""};
  }

  constexpr std::uint64_t generate_bits(std::int64_t counter) const {
    return mix_bits(key_ + 0x9e3779b97f4a7c15U * (static_cast<std::uint64_t>(counter) + 1));
  }
  /// In [0, 1).
  constexpr float unit(std::int64_t counter) const {
    return float(int(generate_bits(counter) >> 40)) * 0x1p-24f;
  }
  constexpr float uniform(std::int64_t counter, float low, float high) const {
    return low + (high - low) * unit(counter);
  }
  /// In [0, count).
  constexpr std::int64_t uniform_int(std::int64_t counter, std::int64_t count) const {
    return static_cast<std::int64_t>(generate_bits(counter) % static_cast<std::uint64_t>(count));
  }

 private:
  std::uint64_t key_;
};

}  // namespace worldfarm
