# An ordinary program cannot link a library that was built with sanitizers.
if(NOT WORLDFARM_SANITIZE)
  add_test(NAME Install.PackageAndExampleGiveTheSameDigest
           COMMAND ${CMAKE_CURRENT_LIST_DIR}/package_test.sh ${PROJECT_BINARY_DIR})
  set_tests_properties(Install.PackageAndExampleGiveTheSameDigest
                       PROPERTIES LABELS install TIMEOUT 300)
endif()

add_test(NAME Build.ModuleCannotIncludeALaterModule
         COMMAND ${CMAKE_CURRENT_LIST_DIR}/module_order_test.sh ${CMAKE_CXX_COMPILER}
                 "-I$<JOIN:$<TARGET_PROPERTY:worldfarm_formats,INCLUDE_DIRECTORIES>,;-I>"
         COMMAND_EXPAND_LISTS)
set_tests_properties(Build.ModuleCannotIncludeALaterModule PROPERTIES LABELS install TIMEOUT 60)
