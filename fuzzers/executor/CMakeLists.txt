bridgefuzz_library(executor
  SOURCES case_run.cc ../../bridges/builtin/driver.cc executor.cc group_run.cc ../fixtures/ledger.cc ../../bridges/driver/scripts.cc timeline.cc
          transitions.cc
          ../fixtures/objc/fixtures.mm ../../bridges/builtin/native_side.mm ../../bridges/builtin/project_classes.mm ../fixtures/objc/recycling_${BRIDGEFUZZ_OBJC_BACK_END}.mm
          ../../bridges/builtin/script_api.mm ../fixtures/objc/tracking.mm
  LINK model scheduling project_loader bridge_scheduled ${CMAKE_DL_LIBS})
bridgefuzz_embed(executor ../../bridges/driver/driver.js ../../bridges/driver/echo_worker.js ../../bridges/driver/exercises.js ../../bridges/driver/project_driver.js)
bridgefuzz_precompile(executor <fmt/format.h> <filesystem> <functional> <map> <mutex> <set> <variant>)

bridgefuzz_test(executor_test SOURCES executor_test.cc LINK executor)
