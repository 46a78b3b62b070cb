bridgefuzz_executable(stress_runner
  SOURCES main.cc script_api.mm verdict.cc
  LINK fuzz_fixtures scheduling project_loader bridge_scheduled)
bridgefuzz_test(stress_test SOURCES growth_test.cc)
