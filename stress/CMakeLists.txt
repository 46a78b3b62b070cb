bridgefuzz_executable(stress_runner
  SOURCES main.cc script_api.mm verdict.cc
  LINK fuzz_fixtures scheduling project_loader bridge_scheduled)
if(TARGET external_bridge)
  bridgefuzz_executable(stress_external
    SOURCES external_main.cc verdict.cc LINK external_bridge scheduling)
endif()
bridgefuzz_test(stress_test PURE SOURCES growth_test.cc)
