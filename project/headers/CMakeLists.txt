bridgefuzz_library(project_api SOURCES ../advice.cc ../api_json.cc ../api_metadata.cc LINK fmt::fmt)
# A worker runs this once, and the templates are slow to instrument.
target_compile_options(project_api PRIVATE -fno-sanitize=undefined)
# cereal has a copy of RapidJSON, of another version than the one that checks a project file.
target_compile_definitions(project_api PRIVATE CEREAL_RAPIDJSON_NAMESPACE=cereal_rapidjson)

# Only the command line runs the reader.
if(NOT BRIDGEFUZZ_VARIANT STREQUAL "release")
  return()
endif()

# setup/build installs it once the reader is asked for.
bridgefuzz_environment(libclang libclang --where)

bridgefuzz_executable(read_headers
  SOURCES counting.cc cursors.cc declarations.cc header_set.cc main.cc types.cc unit.cc
  LINK project_api fmt::fmt)
set_target_properties(read_headers PROPERTIES UNITY_BUILD ON EXCLUDE_FROM_ALL ON)
target_include_directories(read_headers SYSTEM PRIVATE "${libclang}/include")
target_link_options(read_headers PRIVATE "LINKER:-rpath,${libclang}/lib")
if(APPLE)
  target_link_libraries(read_headers PRIVATE "-L${libclang}/lib" -lclang.13)
else()
  target_link_libraries(read_headers PRIVATE "-L${libclang}/lib" -l:libclang.so.13)
  # libclang finds the toolchain's LLVM by this program's search path, if that is of the older kind.
  target_link_options(read_headers PRIVATE LINKER:--disable-new-dtags)
endif()
