# The library's modules, in dependency order. A module may depend only on modules before it.
set(worldfarm_modules
    util execution grid math stencil parallel
    tectonics climate hydrology relief world classify refinement simulation
    storage render formats settings driver catalog farm slurm web cli)

set(worldfarm_module_include_root ${PROJECT_BINARY_DIR}/module_includes)

# Defines the object library worldfarm_NAME, and adds it to the library unless it is STANDALONE.
#
# Its include path holds the public headers of itself and, transitively, of its DEPENDS, and no
# others. So an include against the module order fails to compile.
function(worldfarm_add_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg STANDALONE "" "DEPENDS;LIBRARIES;SOURCES")
  set(target worldfarm_${name})
  list(TRANSFORM arg_DEPENDS PREPEND worldfarm_)
  foreach(dependency IN LISTS arg_DEPENDS)
    if(NOT TARGET ${dependency})
      message(FATAL_ERROR "${target} depends on ${dependency}, which does not precede it in "
                          "cmake/modules.cmake")
    endif()
  endforeach()

  set(include_dir ${worldfarm_module_include_root}/${name})
  file(MAKE_DIRECTORY ${include_dir}/worldfarm)
  if(EXISTS ${PROJECT_SOURCE_DIR}/include/worldfarm/${name})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/worldfarm/${name}
         ${include_dir}/worldfarm/${name} SYMBOLIC)
  endif()

  add_library(${target} OBJECT ${arg_SOURCES})
  # Instantiating std::format takes seconds per translation unit, so a module is compiled as one.
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${WORLDFARM_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  # GCC takes the sources that a unity file includes for headers.
  target_compile_options(${target} PRIVATE -Wno-subobject-linkage)
  target_include_directories(${target} PUBLIC ${include_dir} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${target} PUBLIC ${arg_DEPENDS} PRIVATE ${arg_LIBRARIES})
  if(NOT arg_STANDALONE)
    target_sources(worldfarm PRIVATE $<TARGET_OBJECTS:${target}>)
    target_link_libraries(worldfarm PRIVATE ${arg_LIBRARIES})
    set_property(GLOBAL APPEND PROPERTY worldfarm_library_modules ${target})
  endif()
endfunction()

# GCC compiles min and max to one instruction only with these options. They suit sources that meet
# no NaN or infinity, and whose results do not depend on the sign of a zero.
function(worldfarm_assume_finite_math)
  set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS
                              "-ffinite-math-only;-fno-signed-zeros")
endfunction()

foreach(module IN LISTS worldfarm_modules)
  add_subdirectory(src/${module})
endforeach()
