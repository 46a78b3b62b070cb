find_package(tsl-robin-map REQUIRED)
find_library(BRIDGE_FFI ffi REQUIRED PATHS "${BRIDGEFUZZ_TOOLCHAIN}/lib" NO_DEFAULT_PATH)

# project/foundation writes it. It is data, which no sanitizer need watch.
set(description "${CMAKE_CURRENT_BINARY_DIR}/foundation_description.mm")
add_custom_command(OUTPUT "${description}" DEPFILE "${description}.d" VERBATIM
  DEPENDS describe_foundation "${PROJECT_SOURCE_DIR}/project/foundation/supplement.txt"
  COMMAND describe_foundation "${description}" "${PROJECT_SOURCE_DIR}/project/foundation/supplement.txt"
          "${CMAKE_C_COMPILER}" -fblocks ${BRIDGEFUZZ_OBJC_FLAGS} ${BRIDGEFUZZ_OBJC_INCLUDE_FLAGS}
          "$<$<BOOL:${CMAKE_OSX_SYSROOT}>:-isysroot${CMAKE_OSX_SYSROOT}>")
bridgefuzz_library(foundation_description SOURCES "${description}" LINK objc_platform)
target_include_directories(foundation_description PRIVATE include)
target_compile_options(foundation_description PRIVATE -w -O0 -fno-sanitize=all)

function(add_bridge name)
  # What does not include V8, so that one compilation serves both engines.
  bridgefuzz_library(${name}_native
    SOURCES app_config.cc
            objc/back_end.cc objc/block.cc objc/classes.cc objc/exception.mm objc/foundation.cc
            objc/weak_reference.cc
            threading/event_loop.cc threading/thread_cleanup.cc
            lifetime/bridge_retain.cc
            interop/foundation_metadata.cc interop/metadata.cc interop/reflection.cc
            interop/signature.cc interop/type_encoding.cc
    LINK foundation_description objc_platform fmt::fmt "${BRIDGE_FFI}" ${CMAKE_DL_LIBS})
  # It runs once, and optimizing the JSON library takes longer than any other file.
  set_source_files_properties(app_config.cc PROPERTIES COMPILE_OPTIONS -O0)
  target_include_directories(${name}_native PUBLIC
    "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" $<INSTALL_INTERFACE:include>)

  bridgefuzz_library(${name}
    SOURCES bridge.cc
            engine/isolate.cc engine/platform_${v8_platform}.cc engine/task_queue.cc
            threading/realm.cc threading/script_error.cc threading/values.cc
            lifetime/canary.cc lifetime/canary_states.cc lifetime/lifetime.cc lifetime/references.cc
            lifetime/release_queue.cc lifetime/released_access.cc lifetime/resurrecting.cc
            lifetime/rooted.cc lifetime/state_loss.cc
            interop/adapters.cc interop/array_access.cc interop/bindings.cc interop/blocks.cc
            interop/construction.cc interop/initializers.cc interop/member_properties.cc
            interop/memory.cc interop/method_call.cc interop/native_call.cc interop/native_errors.cc
            interop/overrides.cc interop/reference_access.cc interop/script_call.cc
            interop/strings.cc interop/structs.cc
            interop/subclass.cc interop/subclass_members.cc interop/to_native.cc interop/to_script.cc
            interop/type_objects.cc interop/wrapping.cc
            builtins/builtins.cc builtins/dispatch.cc builtins/interop.cc builtins/lifetime_builtins.cc
            builtins/modules.cc builtins/native_names.cc builtins/promises.cc builtins/timers.cc
            builtins/worker_link.cc builtins/workers.cc
    LINK ${name}_native)
  target_link_libraries(${name} PRIVATE v8)
  bridgefuzz_precompile(${name}
    <algorithm> <cmath> <ranges> <sstream> interop/reflection.h lifetime/lifetime.h threading/values.h)
  bridgefuzz_embed(${name}
    builtins/dispatch.js builtins/events.js builtins/globals.js builtins/modules.js
    builtins/promises.js builtins/runtime_module.js builtins/timers.js builtins/typescript.js
    builtins/weak_collections.js builtins/workers.js)

  foreach(target ${name}_native ${name})
    target_compile_options(${target} PRIVATE ${BRIDGEFUZZ_FUZZER_FLAGS} ${BRIDGEFUZZ_HARDENING})
    # Faults are planted in the other builds, where each should recompile only its own file.
    if(BRIDGEFUZZ_VARIANT STREQUAL "release" AND NOT BRIDGEFUZZ_RUNTIME_APART)
      set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
      # Their private names are those of other files too.
      set_source_files_properties(builtins/interop.cc interop/reference_access.cc
        PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
endfunction()

# The harness links bridge_scheduled, which has schedule points. So has `bridge`, except in a
# release build.
add_bridge(bridge)
set(points PUBLIC "$<BUILD_INTERFACE:BRIDGE_SCHEDULE_POINTS>")
if(BRIDGEFUZZ_VARIANT STREQUAL "release")
  add_bridge(bridge_scheduled)
  target_compile_definitions(bridge_scheduled_native ${points})
else()
  add_library(bridge_scheduled ALIAS bridge)
  target_compile_definitions(bridge_native ${points})
endif()

# Only a project's engine links it. Here it is linted.
add_library(platform_node OBJECT EXCLUDE_FROM_ALL engine/platform_node.cc)
target_link_libraries(platform_node PRIVATE v8)

bridgefuzz_library(bridge_test_support SOURCES test_support.cc LINK bridge GTest::gtest)
bridgefuzz_test(runtime_test
  SOURCES bridge_test.cc builtins/workers_test.cc interop/method_call_test.cc
          interop/type_encoding_test.cc lifetime/bridge_retain_test.cc
          lifetime/wrapper_table_test.cc objc/order_test.cc objc/weak_reference_test.cc
  LINK bridge_test_support v8)
# It counts threads' caches, so it shares no process with tests that leave dispatch threads behind.
bridgefuzz_test(thread_cleanup_test
  SOURCES threading/thread_cleanup_test.cc LINK bridge_test_support)
