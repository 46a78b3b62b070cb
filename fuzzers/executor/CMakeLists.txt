bridgefuzz_library(executor
  SOURCES case_run.cc executor.cc group_run.cc leak_blame.cc timeline.cc transitions.cc
  LINK model scheduling)
set_target_properties(executor PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

bridgefuzz_test(executor_test SOURCES executor_test.cc LINK executor builtin_bridge)
