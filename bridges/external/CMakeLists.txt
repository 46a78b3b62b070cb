# No sanitizer need see this side of the link, so only the release preset builds it.
if(NOT BRIDGEFUZZ_VARIANT STREQUAL "release")
  return()
endif()

bridgefuzz_library(launch_plan SOURCES launch_plan.cc transcript.cc LINK base case_format)
bridgefuzz_library(external_bridge
  SOURCES bridge_process.cc external_bridge.cc external_run.cc process_group.cc
          "${PROJECT_SOURCE_DIR}/fuzzers/fixtures/link/wire.cc"
  LINK launch_plan model)
set_target_properties(launch_plan external_bridge PROPERTIES UNITY_BUILD ON)

bridgefuzz_test(wire_test
  SOURCES "${PROJECT_SOURCE_DIR}/fuzzers/fixtures/link/wire_test.cc" LINK external_bridge)
