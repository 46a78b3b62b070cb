bridgefuzz_library(model
  SOURCES access_checks.cc app_rules.cc applicability.cc closing.cc collector.cc conflicts.cc
          counter_checks.cc effects.cc expectations.cc group.cc holds.cc leak_checks.cc model.cc
          offers.cc ownership_checks.cc project_rules.cc result_checks.cc summary.cc weak_checks.cc
          world.cc wrapper_checks.cc
  LINK case_format)
# The files are small and share their headers, so parsing those once is most of the saving.
set_target_properties(model PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

bridgefuzz_test(model_test PURE
  SOURCES app_rules_test.cc contract_test.cc model_test.cc outside_test.cc project_rules_test.cc
  LINK model)
