bridgefuzz_library(case_format
  SOURCES action_syntax.cc call_generator.cc calls.cc capabilities.cc case.cc case_pack.cc
          catalog.cc chain_generator.cc checks_off.cc costs.cc excerpts.cc generator.cc group_syntax.cc groups.cc
          history_generator.cc line_generator.cc line_reader.cc mode.cc mutator.cc neighbours.cc operands.cc
          operation_table.cc parser.cc printer.cc promise_syntax.cc repeats.cc scaling.cc
          shrinker.cc sketch.cc targets.cc
          words.cc
  LINK fmt::fmt)
set_target_properties(case_format PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 15)

bridgefuzz_test(case_test PURE
  SOURCES case_pack_test.cc generator_test.cc groups_test.cc mutator_test.cc neighbours_test.cc
          operation_table_test.cc parser_test.cc project_lines_test.cc repeats_test.cc
          shrinker_test.cc targets_test.cc
  LINK case_format)
