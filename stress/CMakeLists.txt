bridgefuzz_executable(stress_runner
  SOURCES fixtures.mm ledger.cc main.cc verdict.cc
  LINK executor)
bridgefuzz_test(stress_test SOURCES growth_test.cc)
