bridgefuzz_library(project_file SOURCES project.cc schema.cc LINK case_format)
bridgefuzz_embed(project_file bridgefuzz.schema.json)
# It runs once, and the JSON templates are slow to optimize and to instrument.
target_compile_options(project_file PRIVATE -O0 -fno-sanitize=undefined)
set_target_properties(project_file PROPERTIES UNITY_BUILD ON)

add_subdirectory(headers)
bridgefuzz_library(project_loader SOURCES loader.cc
  LINK project_file project_api ${CMAKE_DL_LIBS})

# Nothing calls it, so a static library would leave it out.
add_library(allocation_callers OBJECT allocation_callers.cc)
target_link_libraries(project_loader INTERFACE allocation_callers $<TARGET_OBJECTS:allocation_callers>)

# The command line builds these two against a project's sources and engines. Here they are linted.
add_library(dispatch_hooks OBJECT)
bridgefuzz_sources(dispatch_hooks dispatch_hooks.mm)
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
foreach(name dispatch_async dispatch_async_f dispatch_barrier_async dispatch_sync)
  list(APPEND compile -D${name}=bridgefuzz_${name})
endforeach()
if(APPLE)
  set(link -shared -undefined dynamic_lookup -framework Foundation)
else()
  set(link -shared -fuse-ld=lld ${BRIDGEFUZZ_PROJECT_LINK_FLAGS})
endif()
bridgefuzz_write_arguments(project-compile ${compile})
bridgefuzz_write_arguments(project-link ${link} $<TARGET_OBJECTS:dispatch_hooks>)
