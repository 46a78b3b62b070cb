bridgefuzz_library(worker_protocol SOURCES protocol.cc)
bridgefuzz_test(protocol_test SOURCES protocol_test.cc LINK worker_protocol)

# bridgefuzz_fuzzer(NAME SOURCES file... [LINK library...]): libFuzzer supplies main().
function(bridgefuzz_fuzzer name)
  bridgefuzz_executable(${name} ${ARGN})
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endfunction()

bridgefuzz_library(supervisor_link SOURCES supervisor_link.cc LINK worker_protocol executor builtin_bridge)
bridgefuzz_fuzzer(fuzz_cases SOURCES fuzz_cases.cc case_fuzzer.cc LINK supervisor_link)
bridgefuzz_executable(replay_cases SOURCES replay_cases.cc LINK supervisor_link sanitizer_defects)

# These compile their parsers again, with coverage of comparisons too.
get_target_property(case_sources case_format SOURCES)
list(FILTER case_sources EXCLUDE REGEX "generator|mutator|shrinker|sketch")
list(TRANSFORM case_sources PREPEND "${PROJECT_SOURCE_DIR}/fuzzers/case/")
bridgefuzz_fuzzer(fuzz_case_parser SOURCES fuzz_case_parser.cc ${case_sources} LINK fmt::fmt)
bridgefuzz_fuzzer(fuzz_type_encoding
  SOURCES fuzz_type_encoding.cc "${PROJECT_SOURCE_DIR}/runtime/interop/type_encoding.cc"
  LINK fmt::fmt)
foreach(target fuzz_case_parser fuzz_type_encoding)
  target_compile_options(${target} PRIVATE ${BRIDGEFUZZ_FUZZER_FLAGS} -fsanitize-coverage=trace-cmp)
endforeach()
