bridgefuzz_library(worker_protocol SOURCES protocol.cc)
bridgefuzz_test(protocol_test PURE SOURCES protocol_test.cc LINK worker_protocol)

# bridgefuzz_fuzzer(NAME SOURCES file... [LINK library...]): libFuzzer supplies main().
function(bridgefuzz_fuzzer name)
  bridgefuzz_executable(${name} ${ARGN})
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endfunction()

# Each worker is its main part and a subject. Those for outside bridges have no V8 in them.
foreach(part "fuzz;fuzz_cases.cc;case_fuzzer.cc;edge_watch.cc"
             "replay;replay_cases.cc" "common;supervisor_link.cc")
  list(POP_FRONT part name)
  add_library(${name}_worker OBJECT ${part})
  target_link_libraries(${name}_worker PUBLIC worker_protocol executor)
  set_target_properties(${name}_worker PROPERTIES UNITY_BUILD ON)
endforeach()
add_library(builtin_subject OBJECT builtin_subject.cc)
target_link_libraries(builtin_subject PUBLIC builtin_bridge)
bridgefuzz_fuzzer(fuzz_cases LINK fuzz_worker common_worker builtin_subject)
bridgefuzz_executable(replay_cases LINK replay_worker common_worker builtin_subject sanitizer_defects)
if(TARGET external_bridge)
  add_library(external_subject OBJECT external_subject.cc)
  target_link_libraries(external_subject PUBLIC external_bridge)
  bridgefuzz_fuzzer(fuzz_external LINK fuzz_worker common_worker external_subject)
  bridgefuzz_executable(replay_external
    LINK replay_worker common_worker external_subject sanitizer_defects)
endif()

# These compile their parsers again, with coverage of comparisons too.
get_target_property(case_sources case_format SOURCES)
list(FILTER case_sources EXCLUDE REGEX "costs|generator|mutator|neighbours|pack|scaling|shrinker|sketch")
list(TRANSFORM case_sources PREPEND "${PROJECT_SOURCE_DIR}/fuzzers/case/")
bridgefuzz_fuzzer(fuzz_case_parser SOURCES fuzz_case_parser.cc ${case_sources} LINK fmt::fmt)
bridgefuzz_fuzzer(fuzz_type_encoding
  SOURCES fuzz_type_encoding.cc "${PROJECT_SOURCE_DIR}/runtime/interop/type_encoding.cc"
  LINK fmt::fmt)
set_target_properties(fuzz_case_parser PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
foreach(target fuzz_case_parser fuzz_type_encoding)
  target_compile_options(${target} PRIVATE ${BRIDGEFUZZ_FUZZER_FLAGS} -fsanitize-coverage=trace-cmp)
endforeach()
