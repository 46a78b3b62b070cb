bridgefuzz_library(executor
  SOURCES case_run.cc driver.cc executor.cc group_run.cc ledger.cc scripts.cc timeline.cc
          transitions.cc
          fixtures.mm native_side.mm project_classes.mm recycling_${BRIDGEFUZZ_OBJC_BACK_END}.mm
          script_api.mm tracking.mm
  LINK model scheduling project_loader bridge_scheduled ${CMAKE_DL_LIBS})
bridgefuzz_embed(executor driver.js echo_worker.js exercises.js project_driver.js)
bridgefuzz_precompile(executor <fmt/format.h> <filesystem> <functional> <map> <mutex> <set> <variant>)

bridgefuzz_test(executor_test SOURCES executor_test.cc LINK executor)
