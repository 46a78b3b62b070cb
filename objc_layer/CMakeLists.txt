# The tests are written against Apple's API, so on macOS they check the rules against the original.
bridgefuzz_unite(tests_arc
  tests/background_arc_test.mm tests/collections_arc_test.mm tests/foundation_arc_test.mm
  tests/language_arc_test.mm tests/observing_arc_test.mm)
bridgefuzz_unite(tests
  tests/forwarding_test.mm tests/lifetime_test.mm tests/malloc_zones_test.mm tests/messages_test.mm
  tests/order_test.mm tests/support.mm)
bridgefuzz_test(objc_layer_test SOURCES ${tests_arc} ${tests} LINK objc_platform)
if(APPLE)
  return()
endif()

bridgefuzz_sources(objc_layer_test tests/library_gnu.m tests/sdk_gnu_test.mm)
set_property(SOURCE tests/sdk_gnu_test.mm APPEND PROPERTY COMPILE_OPTIONS -fobjc-arc)
set_source_files_properties(tests/library_gnu.m PROPERTIES
  LANGUAGE CXX COMPILE_OPTIONS "-xobjective-c;-std=gnu17;-fobjc-arc;${BRIDGEFUZZ_OBJC_FLAGS}")

add_library(objc_layer SHARED)
foreach(target objc_layer objc_layer_test)
  target_include_directories(${target} SYSTEM BEFORE PRIVATE "${BRIDGEFUZZ_OBJC_SDK}")
endforeach()
bridgefuzz_sources(objc_layer
  darwin.cc exceptions.cc loader.cc malloc_zones.cc methods.cc reflection.cc send.cc trampolines.cc
  send_${CMAKE_SYSTEM_PROCESSOR}.S
  arc.mm associated_objects.mm blocks.mm core_foundation.mm dispatch_objects.mm forwarding.mm
  immortals.mm lifetime.mm locks.mm pools.mm run_loop.mm weak_references.mm
  foundation/additions_arc.mm foundation/cache_arc.mm foundation/corrections.mm foundation/item.mm
  foundation/notification_center.mm foundation/notifying_classes_arc.mm foundation/observing_arc.mm
  foundation/one_time_allocations.mm foundation/operations_arc.mm foundation/pointer_array.mm
  foundation/tables.mm foundation/timers.mm
  start.mm)
set_source_files_properties(send_${CMAKE_SYSTEM_PROCESSOR}.S PROPERTIES
  LANGUAGE CXX COMPILE_OPTIONS "-xassembler-with-cpp;-Qunused-arguments")

# Like Apple's runtime it is never instrumented, so these replace the variant's options. TSan knows
# a call to be the layer's by its return address, which a tail call would lose. The categories are
# meant to replace GNUstep's methods.
set_target_properties(objc_layer PROPERTIES
  COMPILE_OPTIONS "-Wall;-Wextra;-Werror;-O2;-gline-tables-only;-fno-omit-frame-pointer"
  LINK_OPTIONS "-fuse-ld=lld;-pthread"
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
  LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_compile_options(objc_layer PRIVATE
  -fno-optimize-sibling-calls -fno-semantic-interposition -fno-plt
  -Wno-objc-protocol-method-implementation -Wno-objc-missing-super-calls -Wno-unused-parameter)
target_link_options(objc_layer PRIVATE LINKER:--no-undefined LINKER:-Bsymbolic-functions
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_link_libraries(objc_layer PRIVATE gnustep ${CMAKE_DL_LIBS})
