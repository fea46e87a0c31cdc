# cmake --install, find_package(worldfarm) and the Debian package.
include(CMakePackageConfigHelpers)

install(TARGETS worldfarm-cli)
get_property(loadable_modules GLOBAL PROPERTY worldfarm_loadable_modules)
install(TARGETS ${loadable_modules} DESTINATION ${worldfarm_module_install_dir})
install(TARGETS worldfarm EXPORT worldfarm-targets)
install(DIRECTORY include/worldfarm TYPE INCLUDE)
install(DIRECTORY configs jobs DESTINATION ${CMAKE_INSTALL_DATADIR}/worldfarm USE_SOURCE_PERMISSIONS)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md LICENSE packaging/copyright TYPE DOC)
foreach(package IN ITEMS fonts-ebgaramond libjs-leaflet libhdf5-dev libaec-dev libcairo2-dev
                         libpixman-1-dev libfontconfig-dev libexpat1-dev libgif-dev)
  install(FILES /usr/share/doc/${package}/copyright RENAME ${package} OPTIONAL
          DESTINATION ${CMAKE_INSTALL_DOCDIR}/third-party)
endforeach()

set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/worldfarm)
write_basic_package_version_file(worldfarm-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT worldfarm-targets NAMESPACE worldfarm:: DESTINATION ${config_dir})
install(FILES cmake/dependencies.cmake cmake/worldfarm-config.cmake
              ${PROJECT_BINARY_DIR}/worldfarm-config-version.cmake DESTINATION ${config_dir})

# The program prints its own man page and completion.
function(worldfarm_install_help form file destination)
  install(CODE "execute_process(COMMAND \"$<TARGET_FILE:worldfarm-cli>\" help --as ${form}
                OUTPUT_FILE \"${PROJECT_BINARY_DIR}/${form}.help\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${PROJECT_BINARY_DIR}/${form}.help RENAME ${file} DESTINATION ${destination})
endfunction()
worldfarm_install_help(man worldfarm.1 ${CMAKE_INSTALL_MANDIR}/man1)
worldfarm_install_help(bash worldfarm ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

# Debian 12's own GCC runtime is too old, so its package includes the compiler's. The run paths in
# program.cmake find it. A plain `cmake --install` leaves this component out.
foreach(library IN ITEMS libstdc++.so.6 libgcc_s.so.1 libgomp.so.1)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${library} OUTPUT_VARIABLE path
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(stripped ${PROJECT_BINARY_DIR}/gcc_runtime/${library})
  install(CODE "file(MAKE_DIRECTORY \"${PROJECT_BINARY_DIR}/gcc_runtime\")
                execute_process(COMMAND \"${CMAKE_STRIP}\" --strip-unneeded -o \"${stripped}\"
                                \"${path}\" COMMAND_ERROR_IS_FATAL ANY)"
          COMPONENT gcc_runtime EXCLUDE_FROM_ALL)
  install(FILES ${stripped} DESTINATION ${worldfarm_module_install_dir}
          COMPONENT gcc_runtime EXCLUDE_FROM_ALL)
endforeach()
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} worldfarm ALL /
                                 ${PROJECT_BINARY_DIR} worldfarm gcc_runtime /)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The worldfarm developers")
set(CPACK_PACKAGE_DESCRIPTION
    "worldfarm simulates planets, alone or on MPI ranks, and writes Freeciv\nscenarios, pictures and data.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS openmpi-bin)
# Only a program that links the library needs these.
file(STRINGS packaging/debian-packages.txt build_lines REGEX "^build ")
string(REGEX MATCHALL "[^ ;]+-dev" development_packages "${build_lines}")
list(JOIN development_packages ", " CPACK_DEBIAN_PACKAGE_SUGGESTS)
include(CPack)
