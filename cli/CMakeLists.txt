if(NOT TARGET supervisor)
  return()
endif()

find_package(CLI11 REQUIRED)

# COMMAND(FuzzCommand) is in commands/fuzz_command.cc.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS commands.def)
file(STRINGS commands.def commands REGEX "^COMMAND")
list(TRANSFORM commands REPLACE "COMMAND\\((.*)Command\\)" "commands/\\1_command.cc")
list(TRANSFORM commands TOLOWER)

bridgefuzz_library(cli SOURCES command_line.cc ${commands} LINK supervisor CLI11::CLI11)

bridgefuzz_executable(bridgefuzz_cli SOURCES main.cc LINK cli)

bridgefuzz_test(cli_test
  SOURCES ../base/files_test.cc ../base/process_test.cc
          ../base/text_test.cc ../project/advice_test.cc ../project/api_metadata_test.cc
          ../project/catalog_test.cc ../project/foundation/supplement.cc
          ../project/foundation/supplement_test.cc
          ../project/project_test.cc ../reports/known_findings_test.cc ../reports/merge_test.cc
          ../reports/leak_log_test.cc ../reports/method_names_test.cc
          ../reports/native_stacks_test.cc ../reports/spectrum_test.cc
          ../reports/sanitizer_log_test.cc ../reports/writers_test.cc
          ../supervisor/build/matrix_test.cc ../supervisor/build/platform_probes_test.cc
          ../supervisor/search/admission_test.cc
          ../supervisor/search/corpus_test.cc ../supervisor/search/features_test.cc
          ../supervisor/search/pack_members_test.cc
          ../supervisor/search/parents_test.cc ../supervisor/search/shares_test.cc
          ../supervisor/session/sanitizer_options_test.cc
          ../supervisor/suites/patched_functions_test.cc ../supervisor/values_test.cc
  LINK supervisor)
set_tests_properties(cli_test PROPERTIES LABELS cli)

set_target_properties(cli PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(command_line.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
