find_package(benchmark REQUIRED)
find_package(reproc++ REQUIRED)

bridgefuzz_library(comparison SOURCES comparison.cc LINK benchmark::benchmark case_format reproc++)
add_library(bench_callee SHARED)
bridgefuzz_sources(bench_callee callee.mm)
target_link_libraries(bench_callee PRIVATE objc_platform)
set_target_properties(bench_callee PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
if(NOT APPLE)
  target_link_options(bench_callee PRIVATE LINKER:-rpath,$ORIGIN)  # The layer is beside it.
endif()
bridgefuzz_executable(bench_runtime
  SOURCES bare_isolate.cc call_rows.cc collection_rows.cc runtime_main.cc subject.cc
  LINK comparison bench_callee bridge v8 ${CMAKE_DL_LIBS})
bridgefuzz_executable(bench_harness
  SOURCES bare_isolate.cc harness_main.cc jobs_row.cc
  LINK comparison executor builtin_bridge v8 nlohmann_json::nlohmann_json)
# It only waits for other processes, and the JSON library is slow to optimize.
set_source_files_properties(jobs_row.cc PROPERTIES COMPILE_OPTIONS -O0)
