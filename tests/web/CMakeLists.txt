# End-to-end tests of `worldfarm serve`. Debian installs Selenium for /usr/bin/python3 only.
find_program(WORLDFARM_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)
foreach(suite server carousel browser)
  add_test(NAME web.${suite} COMMAND ${WORLDFARM_TEST_PYTHON} -B -m unittest -v ${suite}_test
           WORKING_DIRECTORY ${CMAKE_CURRENT_LIST_DIR})
  # unittest exits with status 0 after a skip. A suite with a skip and no failure counts as skipped.
  set_tests_properties(web.${suite} PROPERTIES LABELS web TIMEOUT 600
                       SKIP_REGULAR_EXPRESSION "\nOK \\(skipped=[0-9]+"
                       ENVIRONMENT "WORLDFARM=$<TARGET_FILE:worldfarm-cli>;OMP_NUM_THREADS=1")
endforeach()
