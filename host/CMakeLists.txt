find_package(CLI11 REQUIRED)

bridgefuzz_unite(objc_fixtures
  fixtures/counting.mm fixtures/embedding.mm fixtures/nativescript.mm fixtures/tracked.mm
  fixtures/values.mm)
bridgefuzz_library(spec_fixtures SOURCES fixtures/fixtures.cc ${objc_fixtures} LINK bridge)

bridgefuzz_executable(bridge_host
  SOURCES main.cc main_thread_check.mm script_host.cc spec_runner.mm
  LINK fuzz_fixtures project_loader spec_fixtures CLI11::CLI11 fmt::fmt)
bridgefuzz_embed(bridge_host jasmine_boot.js)
# It runs once, and CLI11 is slow to optimize.
set_source_files_properties(main.cc PROPERTIES COMPILE_OPTIONS -O0)

find_package(reproc++ REQUIRED)
bridgefuzz_test(host_test SOURCES host_test.cc LINK reproc++)
target_compile_definitions(host_test PRIVATE "BRIDGE_HOST=\"$<TARGET_FILE:bridge_host>\"")
add_dependencies(host_test bridge_host)
