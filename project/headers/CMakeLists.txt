# These programs run as part of a build, so every variant compiles them alike, without a sanitizer.
set_directory_properties(PROPERTIES COMPILE_OPTIONS "-Wall;-Wextra;-Werror;-O1")
get_directory_property(link_options LINK_OPTIONS)
list(FILTER link_options EXCLUDE REGEX "^-f(no-)?(sanitize|profile|coverage)|version-script")
set_directory_properties(PROPERTIES LINK_OPTIONS "${link_options}")

bridgefuzz_environment(libclang libclang)

bridgefuzz_library(header_reader
  SOURCES counting.cc cursors.cc declarations.cc header_set.cc types.cc unit.cc LINK fmt::fmt)
set_target_properties(header_reader PROPERTIES UNITY_BUILD ON)
target_include_directories(header_reader SYSTEM PUBLIC "${libclang}/include")
target_link_options(header_reader PUBLIC "LINKER:-rpath,${libclang}/lib")
if(APPLE)
  target_link_libraries(header_reader PUBLIC "-L${libclang}/lib" -lclang.13)
else()
  target_link_libraries(header_reader PUBLIC "-L${libclang}/lib" -l:libclang.so.13)
  # libclang finds the toolchain's LLVM by a program's search path, if that is of the older kind.
  target_link_options(header_reader PUBLIC LINKER:--disable-new-dtags)
endif()

add_subdirectory(../foundation foundation)

# Only the command line runs it.
if(BRIDGEFUZZ_VARIANT STREQUAL "release")
  bridgefuzz_executable(read_headers SOURCES main.cc LINK header_reader project_api)
  set_target_properties(read_headers PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
