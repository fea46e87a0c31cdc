// Serialization of values and byte strings into a message.
#pragma once

#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

namespace worldfarm {

/// The static functions append to a message. An instance reads the items back in the same order;
/// the message must outlive it.
class MessageBuffer {
 public:
  template <class T>
  static void append(std::string& message, const T& value) {
    static_assert(std::is_trivially_copyable_v<T>);
    message.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  static void append_bytes(std::string& message, std::string_view bytes) {
    append(message, bytes.size());
    message += bytes;
  }

  explicit MessageBuffer(std::string_view message) : remaining_(message) {}

  bool empty() const { return remaining_.empty(); }
  std::string_view remaining() const { return remaining_; }

  template <class T>
  T read() {
    T value{};
    std::memcpy(static_cast<void*>(&value), consume_bytes(sizeof value).data(), sizeof value);
    return value;
  }
  std::string_view read_bytes() { return consume_bytes(read<std::size_t>()); }

 private:
  std::string_view consume_bytes(std::size_t byte_count) {
    const std::string_view bytes = remaining_.substr(0, byte_count);
    remaining_ = remaining_.substr(byte_count);
    return bytes;
  }

  std::string_view remaining_;
};

}  // namespace worldfarm
