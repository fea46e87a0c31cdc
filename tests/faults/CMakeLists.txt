# Preloaded by scripts/fault-test. It precedes the sanitizers' runtime, so it cannot use it.
add_library(fault_injector MODULE fault_injector.cpp)
target_compile_options(fault_injector PRIVATE -fno-sanitize=all)
target_link_options(fault_injector PRIVATE -fno-sanitize=all)
target_link_libraries(fault_injector PRIVATE ${CMAKE_DL_LIBS})

worldfarm_add_tests(faults fault_injection_test.cpp)
add_dependencies(faults_tests fault_injector)
