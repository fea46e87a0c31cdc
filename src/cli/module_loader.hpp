// Loads the parts of the program that are slow to start, or that must be configured before they
// start. Module NAME is the shared object `worldfarm-NAME.so`; it exports one struct of function
// pointers as `worldfarm_NAME_module`, and resolves the program's own symbols at load time.
#pragma once

#include <string_view>

namespace worldfarm::cli {

/// The address of the module's exported struct. A module is never unloaded. Throws if it is
/// missing.
const void* load_module_symbol(std::string_view name);

template <class Interface>
const Interface& load_module(std::string_view name) {
  return *static_cast<const Interface*>(load_module_symbol(name));
}

}  // namespace worldfarm::cli
