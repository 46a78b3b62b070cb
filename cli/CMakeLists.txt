if(NOT TARGET reports)
  return()
endif()

find_package(CLI11 REQUIRED)
find_package(reproc++ REQUIRED)

# COMMAND(FuzzCommand) is in fuzz_command.cc.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS commands.def)
file(STRINGS commands.def commands REGEX "^COMMAND")
list(TRANSFORM commands REPLACE "COMMAND\\((.*)Command\\)" "\\1_command.cc")
list(TRANSFORM commands TOLOWER)

bridgefuzz_library(cli
  SOURCES binaries.cc campaign.cc case_files.cc case_suite.cc command_line.cc console.cc corpus.cc
          engines.cc explore_suite.cc feed.cc lane.cc matrix.cc parser_targets.cc process.cc
          project_build.cc project_file.cc reduction.cc
          replayer.cc scratch.cc self_test.cc session.cc spec_suite.cc stress_suite.cc triage.cc
          unit_suite.cc values.cc worker.cc workspace.cc ${commands}
  LINK reports project_file explorer worker_protocol reproc++ CLI11::CLI11)
target_compile_definitions(cli PRIVATE "BRIDGEFUZZ_TOOLCHAIN=\"${BRIDGEFUZZ_TOOLCHAIN}\"")

bridgefuzz_executable(bridgefuzz_cli SOURCES main.cc LINK cli)

bridgefuzz_test(cli_test
  SOURCES corpus_test.cc matrix_test.cc values_test.cc ../project/project_test.cc
          ../reports/known_findings_test.cc
          ../reports/merge_test.cc ../reports/sanitizer_log_test.cc ../reports/writers_test.cc
  LINK cli)
set_tests_properties(cli_test PROPERTIES LABELS cli)

set_target_properties(cli cli_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 22)
set_source_files_properties(command_line.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
