# Compiles FILE into MODULE, so that the installed program reads no data files:
#   namespace worldfarm::embedded { std::string_view NAME(); }
function(worldfarm_embed module name file)
  set(source ${PROJECT_BINARY_DIR}/embedded/${name}.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include <string_view>
asm(".pushsection .rodata\n"
    "worldfarm_@name@_begin: .incbin \"@file@\"\n"
    "worldfarm_@name@_end:\n"
    ".popsection");
extern "C" const char worldfarm_@name@_begin[], worldfarm_@name@_end[];
namespace worldfarm::embedded {
std::string_view @name@() { return {worldfarm_@name@_begin, worldfarm_@name@_end}; }
}
]])
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS ${file} SKIP_UNITY_BUILD_INCLUSION ON)
  target_sources(worldfarm_${module} PRIVATE ${source})
endfunction()
