set(objc_sources app_owners.mm native_call.mm operand_values.mm project_classes.mm reflection.mm
    script_api.mm sinks.mm)
bridgefuzz_library(builtin_bridge
  SOURCES builtin_bridge.cc builtin_run.cc driver.cc line_allocations.cc project_run.cc race.cc
          scheduler_adapter.cc sites.cc ${objc_sources}
  LINK driver_scripts fuzz_fixtures model scheduling project_loader bridge_scheduled)
bridgefuzz_embed(builtin_bridge app_operations.js offers.js start.js)
set_target_properties(builtin_bridge PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(${objc_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

bridgefuzz_test(builtin_bridge_test SOURCES builtin_bridge_test.cc LINK builtin_bridge)
