# These are in web/tests, beside the packages that they need.
foreach(suite api page drafts steering surprises review morning)
  grid_add_test(web_${suite} ${NODE} ${PROJECT_SOURCE_DIR}/web/tests/${suite}.test.mjs)
  set_tests_properties(web_${suite} PROPERTIES
                       ENVIRONMENT GRID_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endforeach()

grid_add_test(web_real_agents ${PROJECT_SOURCE_DIR}/tests/real_agents/isolate.sh
              env GRID_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
              ${NODE} ${PROJECT_SOURCE_DIR}/web/tests/real-agents.test.mjs)
