# The worldfarm program and the modules that it loads at run time (src/cli/module_loader.hpp).
add_executable(worldfarm-cli)
# Libraries from a conda environment or an environment module stay found after installation. With
# one run path for both trees, CMake adds no empty entries, which denote the working directory.
set(run_path_properties INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
set_target_properties(worldfarm-cli PROPERTIES OUTPUT_NAME worldfarm ${run_path_properties}
                      INSTALL_RPATH $ORIGIN/${worldfarm_module_relative_dir})
get_property(library_modules GLOBAL PROPERTY worldfarm_library_modules)
target_link_libraries(worldfarm-cli PRIVATE worldfarm_cli ${library_modules} ${CMAKE_DL_LIBS})
# The modules call the program's own functions.
target_link_options(worldfarm-cli PRIVATE "LINKER:--export-dynamic-symbol=*worldfarm*")

# Defines worldfarm-NAME.so from the given object libraries.
function(worldfarm_add_loadable_module name)
  add_library(worldfarm-${name} MODULE)
  target_link_libraries(worldfarm-${name} PRIVATE ${ARGN})
  set_target_properties(worldfarm-${name} PROPERTIES PREFIX "" ${run_path_properties}
                        INSTALL_RPATH $ORIGIN)
  add_dependencies(worldfarm-cli worldfarm-${name})
  set_property(GLOBAL APPEND PROPERTY worldfarm_loadable_modules worldfarm-${name})
endfunction()

worldfarm_add_loadable_module(openmp worldfarm_openmp)
worldfarm_add_loadable_module(web worldfarm_web)

if(WORLDFARM_QUICK_START)
  include(${CMAKE_CURRENT_LIST_DIR}/quick_start.cmake)
endif()
