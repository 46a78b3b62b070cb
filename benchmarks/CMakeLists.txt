bridgefuzz_executable(case_vs_gc_floor SOURCES case_vs_gc_floor.cc LINK executor v8)
add_dependencies(tests case_vs_gc_floor)
