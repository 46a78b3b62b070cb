# Only the release preset builds the command line and its reports.
if(NOT BRIDGEFUZZ_VARIANT STREQUAL "release")
  return()
endif()

find_package(inja REQUIRED)

bridgefuzz_library(reports
  SOURCES description.cc known_findings.cc markdown.cc measurements.cc merge.cc page_data.cc
          report.cc report_json.cc sanitizer_log.cc templates.cc
          origin.cc sarif.cc source_lines.cc
          leak_log.cc method_names.cc native_stacks.cc spectrum.cc stack_trace.cc
  LINK base case_format nlohmann_json::nlohmann_json)
target_link_libraries(reports PRIVATE pantor::inja)
bridgefuzz_embed(reports index.html junit.xml)

# This code mostly waits for workers, and a first run waits for it to compile. Its files spend
# their time on the same templates, so they compile several times faster together.
target_compile_options(reports PUBLIC -O0)
set_target_properties(reports PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
