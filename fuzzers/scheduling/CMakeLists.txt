bridgefuzz_library(scheduling
  SOURCES scheduler.cc stacks.cc stacks_${BRIDGEFUZZ_PLATFORM_SUFFIX}.cc watchdog.cc
  LINK case_format ${CMAKE_DL_LIBS})
set_target_properties(scheduling PROPERTIES UNITY_BUILD ON)

bridgefuzz_test(scheduler_test SOURCES frame_chain_test.cc scheduler_test.cc LINK scheduling)
