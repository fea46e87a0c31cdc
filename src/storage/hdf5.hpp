// RAII handles and exceptions for the subset of the HDF5 C library that storage uses.
#pragma once

#include <hdf5.h>

#include <filesystem>
#include <functional>
#include <initializer_list>
#include <mutex>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "worldfarm/world/world.hpp"

namespace worldfarm::storage::hdf5 {

/// HDF5 is not thread-safe. Hold this lock around every HDF5 call and every function in this
/// header.
[[nodiscard]] std::unique_lock<std::recursive_mutex> lock_library();

/// An error that does not name its file yet. `error_code` is an errno value, or 0.
struct Error : std::runtime_error {
  explicit Error(const std::string& cause, int errno_value = 0)
      : std::runtime_error(cause), error_code(errno_value) {}
  int error_code;
};

[[noreturn]] void throw_last_error();

/// Returns `status`, or throws Error if it is negative.
template <class Status>
Status check(Status status) {
  if (status < 0) throw_last_error();
  return status;
}

/// Runs `function`, and rethrows an `Error` with the name of `file`.
void run_write(const std::filesystem::path& file, const std::function<void()>& function);

/// Owns an HDF5 identifier of any type. It acquires the library lock itself to close it.
class Handle {
 public:
  Handle() = default;
  explicit Handle(hid_t id) : id_(check(id)) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Handle();

  operator hid_t() const { return id_; }
  /// Closing a file flushes it, and can therefore throw.
  void close();

 private:
  hid_t id_ = H5I_INVALID_HID;
};

/// Property lists for opening a file, and for creating a file, group or dataset.
Handle create_access_properties();
Handle create_creation_properties(hid_t list_class);

/// Returns a name for an in-memory file. HDF5 treats two files with one name as the same file, and
/// rejects the name of a file on disk.
std::string make_unique_image_name();

/// Create a file for writing. Closing it fails if an object in it is still open.
Handle create_file(const std::filesystem::path& file);
/// `image` must be empty and outlive the file. It is complete after H5Fflush and closing.
Handle create_file_in_memory(std::string& image);

Handle create_group(hid_t parent, const std::string& name);
Handle create_dataspace(std::initializer_list<hsize_t> shape);  ///< an empty shape is a scalar
hid_t get_native_type(CellType type);

void write_attribute(hid_t object, const char* name, hid_t type, hid_t space, const void* values);
void write_string(hid_t object, const char* name, const std::string& text);
/// Writes a fixed-length string, which is faster to write and which dimension scales require.
void write_fixed_string(hid_t object, const char* name, std::string_view value);
void write_integer(hid_t object, const char* name, int value);
void write_doubles(hid_t object, const char* name, std::span<const double> values);

std::string read_string(hid_t object, const char* name);
int read_integer(hid_t object, const char* name);
std::vector<double> read_doubles(hid_t object, const char* name);

}  // namespace worldfarm::storage::hdf5
