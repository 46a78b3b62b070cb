bridgefuzz_executable(stress_runner
  SOURCES script_api.mm ledger.cc main.cc verdict.cc
  LINK executor)
bridgefuzz_test(stress_test SOURCES growth_test.cc)
