# Debian ships cpp-httplib as a compiled library with a pkg-config file; others ship only the header.
pkg_check_modules(WORLDFARM_HTTP QUIET cpp-httplib)
if(WORLDFARM_HTTP_FOUND)
  set(http_package cpp-httplib)
else()
  find_path(WORLDFARM_HTTP_HEADER_DIR httplib.h REQUIRED)
endif()
pkg_check_modules(WORLDFARM_WEB REQUIRED IMPORTED_TARGET GLOBAL minizip ${http_package})

worldfarm_add_module(web STANDALONE
  DEPENDS catalog
  LIBRARIES nlohmann_json::nlohmann_json PkgConfig::WORLDFARM_WEB
  SOURCES
    carousel.cpp
    download_store.cpp
    http_message.cpp
    http_server.cpp
    job_queue.cpp
    library_search.cpp
    module.cpp
    router.cpp
    run_progress.cpp
    served_path.cpp
    settings_form.cpp
    viewer_cache.cpp
    world_viewer.cpp
    zip_archive.cpp)

# The page and Leaflet are embedded in worldfarm-web.so, so that the page works offline.
find_path(WORLDFARM_LEAFLET_DIR leaflet.js
          PATHS /usr/share/javascript/leaflet $ENV{CONDA_PREFIX}/node_modules/leaflet/dist
          DOC "The directory that holds leaflet.js and leaflet.css")
if(NOT EXISTS ${WORLDFARM_LEAFLET_DIR}/leaflet.js)
  message(FATAL_ERROR "Leaflet was not found. Install libjs-leaflet, or run `npm install leaflet@1` "
                      "and pass -DWORLDFARM_LEAFLET_DIR=$PWD/node_modules/leaflet/dist")
endif()

set(page_files
    api.js
    async.js
    carousel.js
    controls.css
    dom.js
    download_dialog.js
    field_set.js
    flat_map.js
    format.js
    globe.js
    history_view.js
    icon.svg
    index.html
    layout.css
    library_view.js
    main.js
    map.css
    progress_view.js
    settings_form.js
    world_view.js)
list(TRANSFORM page_files PREPEND ${CMAKE_CURRENT_LIST_DIR}/page/)

# Generates embedded::find_page_file, which router.cpp declares.
set(page_declarations "")
set(page_lookups "")
foreach(path IN LISTS page_files ITEMS ${WORLDFARM_LEAFLET_DIR}/leaflet.js
                                       ${WORLDFARM_LEAFLET_DIR}/leaflet.css)
  cmake_path(GET path FILENAME filename)
  string(MAKE_C_IDENTIFIER page_${filename} symbol)
  worldfarm_embed(web ${symbol} ${path})
  string(APPEND page_declarations "std::string_view ${symbol}();\n")
  string(APPEND page_lookups "  if (filename == \"${filename}\") return ${symbol}();\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/embedded/page.cpp @ONLY CONTENT [[
#include <string_view>
namespace worldfarm::embedded {
@page_declarations@
std::string_view find_page_file(std::string_view filename) {
@page_lookups@  return {};
}
}
]])
target_sources(worldfarm_web PRIVATE ${PROJECT_BINARY_DIR}/embedded/page.cpp)
set_target_properties(worldfarm_web PROPERTIES POSITION_INDEPENDENT_CODE ON)
