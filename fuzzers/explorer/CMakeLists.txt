bridgefuzz_library(explorer SOURCES races.cc sequences.cc situation.cc LINK case_format)
set_target_properties(explorer PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

bridgefuzz_test(explorer_test SOURCES explorer_test.cc LINK explorer executor builtin_bridge)
