bridgefuzz_library(worker_protocol SOURCES protocol.cc)
bridgefuzz_test(protocol_test SOURCES protocol_test.cc LINK worker_protocol)

# bridgefuzz_fuzzer(NAME SOURCES file... [LINK library...]): libFuzzer supplies main().
function(bridgefuzz_fuzzer name)
  bridgefuzz_executable(${name} ${ARGN})
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endfunction()

if(TARGET executor)
  bridgefuzz_library(supervisor_link SOURCES supervisor_link.cc LINK worker_protocol executor bridge)
  bridgefuzz_fuzzer(fuzz_cases SOURCES fuzz_cases.cc case_fuzzer.cc LINK supervisor_link)
  bridgefuzz_executable(replay_cases SOURCES replay_cases.cc LINK supervisor_link sanitizer_defects)
endif()

# The other binaries link the parser without coverage, which would only distract their fuzzing.
get_target_property(case_sources case_format SOURCES)
list(FILTER case_sources EXCLUDE REGEX "generator|mutator|shrinker|sketch")
list(TRANSFORM case_sources PREPEND "${PROJECT_SOURCE_DIR}/fuzzers/case/")
bridgefuzz_fuzzer(fuzz_case_parser SOURCES fuzz_case_parser.cc ${case_sources} LINK fmt::fmt)
target_compile_options(fuzz_case_parser PRIVATE ${BRIDGEFUZZ_FUZZER_FLAGS} -fsanitize-coverage=trace-cmp)

if(TARGET bridge_native)
  bridgefuzz_fuzzer(fuzz_type_encoding SOURCES fuzz_type_encoding.cc LINK bridge_native)
endif()
