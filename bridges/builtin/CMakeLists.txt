bridgefuzz_unite(objc_sources
  app_owners.mm embedder_api.mm native_call.mm native_code_api.mm operand_values.mm
  project_classes.mm reflection.mm script_api.mm sinks.mm)
bridgefuzz_library(builtin_bridge
  SOURCES builtin_bridge.cc builtin_run.cc driver.cc line_allocations.cc project_run.cc race.cc
          scheduler_adapter.cc sites.cc ${objc_sources}
  LINK driver_scripts fuzz_fixtures model scheduling project_loader bridge_scheduled)
bridgefuzz_embed(builtin_bridge app_operations.js exercise_operations.js start.js)
set_target_properties(builtin_bridge PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

# Each script of exercises/ is a row of the table in exercise_modules.cc.
file(GLOB_RECURSE exercises CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" exercises/*.js)
list(TRANSFORM exercises REPLACE "^.+$" "{\"\\0\",\n#include \"bridges/builtin/\\0.inc\"\n}"
     OUTPUT_VARIABLE rows)
list(JOIN rows ",\n" rows)
file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/embedded/bridges/builtin/exercises.inc" CONTENT "${rows}\n")
bridgefuzz_library(exercise_modules SOURCES exercise_modules.cc LINK driver_scripts)
bridgefuzz_embed(exercise_modules ${exercises})
target_link_libraries(builtin_bridge PUBLIC exercise_modules)

bridgefuzz_test(builtin_bridge_test SOURCES builtin_bridge_test.cc LINK builtin_bridge)
