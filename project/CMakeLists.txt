bridgefuzz_library(project_file
  SOURCES catalog_from_api.cc catalog_from_file.cc origins.cc parameters_from_api.cc project.cc
          routines_from_api.cc schema.cc
  LINK case_format)
bridgefuzz_embed(project_file bridgefuzz.schema.json)
# It runs once, and the JSON templates are slow to optimize and to instrument.
target_compile_options(project_file PRIVATE -O0 -fno-sanitize=undefined)
set_target_properties(project_file PROPERTIES UNITY_BUILD ON)

bridgefuzz_library(project_api SOURCES advice.cc api_json.cc api_metadata.cc LINK fmt::fmt)
# A worker runs this once, and the templates are slow to instrument.
target_compile_options(project_api PRIVATE -fno-sanitize=undefined)
set_target_properties(project_api PROPERTIES UNITY_BUILD ON)
# cereal has a copy of RapidJSON, of another version than the one that checks a project file.
target_compile_definitions(project_api PRIVATE CEREAL_RAPIDJSON_NAMESPACE=cereal_rapidjson)

add_subdirectory(headers)
bridgefuzz_library(project_loader SOURCES loader.cc reachability.cc
  LINK project_file project_api ${CMAKE_DL_LIBS})

# Nothing calls it, so a static library would leave it out.
add_library(allocation_callers OBJECT allocation_callers.cc)
target_link_libraries(project_loader INTERFACE allocation_callers $<TARGET_OBJECTS:allocation_callers>)

# The command line builds these two against a project's sources and engines. Here they are linted.
add_library(dispatch_hooks OBJECT)
# They are compiled apart, as a retain by one of their blocks is known by the name of its file.
bridgefuzz_sources(dispatch_hooks hooks/dispatch_hooks.mm hooks/exports.mm hooks/foundation_hooks.mm
                   hooks/queues.mm hooks/source_hooks.mm hooks/work_scheduler.mm)
target_link_libraries(dispatch_hooks PRIVATE objc_platform)
set_target_properties(dispatch_hooks PROPERTIES POSITION_INDEPENDENT_CODE ON)
add_library(engine_probe OBJECT EXCLUDE_FROM_ALL engine_probe.cc)
target_link_libraries(engine_probe PRIVATE v8)

# How this variant compiles and links a project's sources.
get_directory_property(compile LINK_OPTIONS)
list(FILTER compile INCLUDE REGEX "^-f(no-)?(sanitize|profile)")
list(APPEND compile -O1 -g -fPIC -fblocks -fno-omit-frame-pointer -fno-optimize-sibling-calls
     ${BRIDGEFUZZ_FUZZER_FLAGS} ${BRIDGEFUZZ_OBJC_FLAGS} ${BRIDGEFUZZ_OBJC_INCLUDE_FLAGS}
     ${BRIDGEFUZZ_PROJECT_FLAGS})
set(with_function after async barrier_async barrier_sync group_async group_notify once
    source_set_event_handler sync)
list(TRANSFORM with_function APPEND _f OUTPUT_VARIABLE hooked)
foreach(name ${hooked} ${with_function} activate apply group_leave group_wait queue_create
        queue_create_with_target resume
        semaphore_signal semaphore_wait set_target_queue source_cancel source_create
        source_set_cancel_handler source_set_timer suspend)
  list(APPEND compile -Ddispatch_${name}=bridgefuzz_dispatch_${name})
endforeach()
if(APPLE)
  set(link -shared -undefined dynamic_lookup -framework Foundation)
else()
  set(link -shared -fuse-ld=lld ${BRIDGEFUZZ_PROJECT_LINK_FLAGS})
endif()
bridgefuzz_write_arguments(project-compile ${compile})
bridgefuzz_write_arguments(project-link ${link} "$<JOIN:$<TARGET_OBJECTS:dispatch_hooks>,\n>")
