#include "module_loader.hpp"

#include <dlfcn.h>

#include <filesystem>
#include <format>
#include <stdexcept>

namespace worldfarm::cli {

const void* load_module_symbol(std::string_view name) {
  namespace fs = std::filesystem;
  const fs::path program_directory = fs::read_symlink("/proc/self/exe").parent_path();
  const std::string filename = std::format("worldfarm-{}.so", name);
  // A build directory has the modules beside the program; an installation has them under lib/.
  fs::path file = program_directory / filename;
  if (!fs::exists(file))
    file = (program_directory / WORLDFARM_MODULE_DIR / filename).lexically_normal();
  void* const handle = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  const void* const symbol =
      handle != nullptr ? dlsym(handle, std::format("worldfarm_{}_module", name).c_str()) : nullptr;
  if (symbol == nullptr) {
    throw std::runtime_error(
        std::format("cannot load module {}: {}; reinstall worldfarm, or copy {} beside the program",
                    name, dlerror(), filename));
  }
  return symbol;
}

}  // namespace worldfarm::cli
