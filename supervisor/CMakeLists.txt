if(NOT TARGET reports)
  return()
endif()

# Each folder is one unit of compilation. As with `reports`, its files share their templates.
function(supervisor_part folder)
  list(TRANSFORM ARGN PREPEND "${folder}/")
  target_sources(supervisor PRIVATE ${ARGN})
  string(MAKE_C_IDENTIFIER "${folder}" group)
  set_source_files_properties(${ARGN} PROPERTIES UNITY_GROUP "${group}")
endfunction()

bridgefuzz_library(supervisor
  SOURCES example_project.cc git.cc manifest.cc project_file.cc values.cc workspace.cc
  LINK reports project_api project_file explorer spec_writer worker_protocol)
supervisor_part(build binaries.cc doctor.cc engines.cc matrix.cc outside_bridges.cc
  outside_launch.cc platform_probes.cc project_build.cc
  build_trees.cc compiler.cc header_map.cc header_reader.cc project_flags.cc)
supervisor_part(ci ci_files.cc tool_source.cc workflow.cc)
bridgefuzz_embed(supervisor ci/workflow.yml)
supervisor_part(init new_project.cc source_tree.cc trial_build.cc)
supervisor_part(measure coverage.cc)
supervisor_part(session
  case_files.cc locations.cc log_reader.cc replayer.cc sanitizer_options.cc session.cc worker.cc
  earlier_results.cc result_folder.cc)
supervisor_part(triage
  code_map.cc debugger.cc export.cc leak_checks.cc reduction.cc regression.cc replay.cc shrink.cc
  suspects.cc triage.cc)
supervisor_part(search
  admission.cc backlog.cc campaign.cc campaign_corpus.cc corpus.cc corpus_stats.cc features.cc
  fuzz.cc fuzz_worker.cc operation_runs.cc pack_members.cc parents.cc parser_targets.cc
  progress.cc prune.cc shares.cc worker_pool.cc)
supervisor_part(shards carried_baseline.cc merge_results.cc shard_archive.cc)
supervisor_part(suites
  bridge_probes.cc case_suite.cc explore_suite.cc fault_proofs.cc gate_suite.cc off_main_record.cc
  operation_probes.cc package.cc patched_functions.cc score_suite.cc script_run.cc self_test.cc
  spec_suite.cc stress_suite.cc test_stages.cc unit_suite.cc)
set_source_files_properties(example_project.cc git.cc manifest.cc project_file.cc values.cc workspace.cc
  PROPERTIES UNITY_GROUP build)
set_target_properties(supervisor PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
target_compile_definitions(supervisor PRIVATE "BRIDGEFUZZ_TOOLCHAIN=\"${BRIDGEFUZZ_TOOLCHAIN}\"")
