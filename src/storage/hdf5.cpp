#include "hdf5.hpp"

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <format>
#include <memory>
#include <mutex>
#include <new>
#include <string>
#include <vector>

#include "worldfarm/util/file_error.hpp"
#include "worldfarm/util/text.hpp"

namespace worldfarm::storage::hdf5 {
namespace {

/// Up to this many links or attributes use compact storage in the object header, which is the
/// fastest to write.
constexpr unsigned max_compact_count = 64;
constexpr hssize_t max_attribute_value_count = 1 << 16;

Handle create_string_type(std::size_t size, H5T_cset_t character_set) {
  Handle type(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(type, size));
  check(H5Tset_cset(type, character_set));
  return type;
}

hssize_t get_value_count(hid_t attribute) {
  return check(H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))));
}

void read_scalar(hid_t object, const char* name, hid_t type, void* value) {
  const Handle attribute(H5Aopen(object, name, H5P_DEFAULT));
  if (get_value_count(attribute) != 1)
    throw Error(std::format("attribute {} is not a scalar", name));
  check(H5Aread(attribute, type, value));
}

/// After a failure H5Idec_ref keeps the identifier of the freed object. H5Dclose does not, which
/// matters because flushing any file visits every dataset identifier.
herr_t close_identifier(hid_t id) {
  return H5Iget_type(id) == H5I_DATASET ? H5Dclose(id) : H5Idec_ref(id);
}

Handle create_file_with(const char* name, const Handle& access) {
  // By default an open object defers the close, whose errors are then lost.
  check(H5Pset_fclose_degree(access, H5F_CLOSE_SEMI));
  return Handle(
      H5Fcreate(name, H5F_ACC_TRUNC, create_creation_properties(H5P_FILE_CREATE), access));
}

/// Resizes the std::string `image`, and returns its data, or null as realloc does.
void* resize_image(std::size_t size, void* image) {
  try {
    static_cast<std::string*>(image)->resize(size);
    return static_cast<std::string*>(image)->data();
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

}  // namespace

std::unique_lock<std::recursive_mutex> lock_library() {
  static std::recursive_mutex mutex;
  std::unique_lock lock(mutex);
  // HDF5's exit handler would close a file again that failed to close on a full disk, and crash.
  [[maybe_unused]] static const herr_t atexit_status = H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  return lock;
}

void throw_last_error() {
  struct Cause {
    std::string description = "HDF5 failed";
    int error_number = 0;
  } cause;
  const auto inspect_entry = [](unsigned depth, const H5E_error2_t* entry, void* data) -> herr_t {
    Cause& result = *static_cast<Cause*>(data);
    const std::string_view description = entry->desc == nullptr ? "" : entry->desc;
    if (depth == 0) result.description = description;
    if (result.error_number != 0) return 0;
    // The error stack has no field for errno. HDF5 puts it in the description, except when lstat or
    // realpath fails on a file that it is opening. That errno is lost: later calls overwrite it.
    constexpr std::string_view marker = ", errno = ";
    if (const std::size_t position = description.rfind(marker); position != std::string::npos) {
      result.error_number = text::parse_leading_integer(&description[position + marker.size()]);
    } else if (depth == 0 && entry->maj_num == H5E_FILE && entry->min_num == H5E_CANTGET) {
      result.error_number = EIO;
    }
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, inspect_entry, &cause);
  throw Error(cause.description, cause.error_number);
}

void run_write(const std::filesystem::path& file, const std::function<void()>& function) {
  try {
    function();
  } catch (const Error& error) {
    if (error.error_code != 0) throw_file_error("write", file, error.error_code);
    throw std::runtime_error(std::format("cannot write {}: {}", file.string(), error.what()));
  }
}

Handle::~Handle() {
  if (id_ < 0) return;
  const auto lock = lock_library();
  close_identifier(id_);
}

void Handle::close() {
  const auto lock = lock_library();
  if (id_ >= 0) check(close_identifier(std::exchange(id_, H5I_INVALID_HID)));
}

Handle create_access_properties() {
  Handle properties(H5Pcreate(H5P_FILE_ACCESS));
  // From this format version on, HDF5's metadata has checksums.
  check(H5Pset_libver_bounds(properties, H5F_LIBVER_V110, H5F_LIBVER_V110));
  // No file is read before it is complete, and many cluster file systems do not support locks.
  check(H5Pset_file_locking(properties, false, true));
  return properties;
}

Handle create_creation_properties(hid_t list_class) {
  Handle properties(H5Pcreate(list_class));
  check(H5Pset_obj_track_times(properties, false));
  check(H5Pset_attr_phase_change(properties, max_compact_count, max_compact_count));
  if (list_class != H5P_DATASET_CREATE) {
    check(H5Pset_link_phase_change(properties, max_compact_count, max_compact_count));
  }
  return properties;
}

std::string make_unique_image_name() {
  static std::uint64_t image_count = 0;
  return std::format("/dev/null/{}", ++image_count);
}

Handle create_file(const std::filesystem::path& file) {
  return create_file_with(file.c_str(), create_access_properties());
}

Handle create_file_in_memory(std::string& image) {
  // The core driver's buffer is `image` itself. H5Fget_file_image is not usable: HDF5 1.10 returns
  // a superblock with a wrong checksum.
  H5FD_file_image_callbacks_t callbacks{
      .image_malloc = [](std::size_t size, H5FD_file_image_op_t,
                         void* data) { return resize_image(size, data); },
      .image_memcpy = [](void* destination, const void* source, std::size_t size,
                         H5FD_file_image_op_t,
                         void*) { return std::memcpy(destination, source, size); },
      .image_realloc = [](void*, std::size_t size, H5FD_file_image_op_t,
                          void* data) { return resize_image(size, data); },
      .image_free = [](void*, H5FD_file_image_op_t, void*) { return herr_t{0}; },
      .udata_copy = [](void* data) { return data; },
      .udata_free = [](void*) { return herr_t{0}; },
      .udata = &image};
  const Handle access = create_access_properties();
  constexpr std::size_t increment_bytes = 1;  // no padding; the string grows geometrically
  check(H5Pset_fapl_core(access, increment_bytes, false));
  check(H5Pset_file_image_callbacks(access, &callbacks));
  return create_file_with(make_unique_image_name().c_str(), access);
}

Handle create_group(hid_t parent, const std::string& name) {
  return Handle(H5Gcreate2(parent, name.c_str(), H5P_DEFAULT,
                           create_creation_properties(H5P_GROUP_CREATE), H5P_DEFAULT));
}

Handle create_dataspace(std::initializer_list<hsize_t> shape) {
  return Handle(H5Screate_simple(int(shape.size()), shape.begin(), nullptr));
}

hid_t get_native_type(CellType type) {
  switch (type) {
    case CellType::u8:
      return H5T_NATIVE_UINT8;
    case CellType::i16:
      return H5T_NATIVE_INT16;
    case CellType::u16:
      return H5T_NATIVE_UINT16;
    case CellType::u32:
      return H5T_NATIVE_UINT32;
    case CellType::f32:
      break;
  }
  return H5T_NATIVE_FLOAT;
}

void write_attribute(hid_t object, const char* name, hid_t type, hid_t space, const void* values) {
  const Handle attribute(H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT));
  if (values != nullptr) check(H5Awrite(attribute, type, values));
}

void write_string(hid_t object, const char* name, const std::string& text) {
  const char* characters = text.c_str();
  write_attribute(object, name, create_string_type(H5T_VARIABLE, H5T_CSET_UTF8),
                  create_dataspace({}), static_cast<const void*>(&characters));
}

void write_fixed_string(hid_t object, const char* name, std::string_view value) {
  write_attribute(object, name, create_string_type(value.size() + 1, H5T_CSET_ASCII),
                  create_dataspace({}), std::string(value).c_str());
}

void write_integer(hid_t object, const char* name, int value) {
  write_attribute(object, name, H5T_NATIVE_INT, create_dataspace({}), &value);
}

void write_doubles(hid_t object, const char* name, std::span<const double> values) {
  write_attribute(object, name, H5T_NATIVE_DOUBLE, create_dataspace({values.size()}),
                  values.data());
}

std::string read_string(hid_t object, const char* name) {
  char* characters = nullptr;
  read_scalar(object, name, create_string_type(H5T_VARIABLE, H5T_CSET_UTF8),
              static_cast<void*>(&characters));
  const std::unique_ptr<char, decltype(&H5free_memory)> owner(characters, H5free_memory);
  return characters == nullptr ? "" : characters;
}

int read_integer(hid_t object, const char* name) {
  int value = 0;
  read_scalar(object, name, H5T_NATIVE_INT, &value);
  return value;
}

std::vector<double> read_doubles(hid_t object, const char* name) {
  const Handle attribute(H5Aopen(object, name, H5P_DEFAULT));
  const hssize_t count = get_value_count(attribute);
  if (count > max_attribute_value_count)
    throw Error(std::format("attribute {} has {} values; the limit is {}", name, count,
                            max_attribute_value_count));
  std::vector<double> values(count);
  if (count > 0) check(H5Aread(attribute, H5T_NATIVE_DOUBLE, values.data()));
  return values;
}

}  // namespace worldfarm::storage::hdf5
