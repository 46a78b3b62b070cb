# Helpers that every CMakeLists.txt of the project uses.

# Adds sources to a target. The C++ driver compiles `.mm` files too, given the language's flags.
# Those that end in `_arc` or `_arc_test` use ARC.
function(bridgefuzz_sources target)
  target_sources(${target} PRIVATE ${ARGN})
  set(objc_sources ${ARGN})
  list(FILTER objc_sources INCLUDE REGEX "\\.mm$")
  if(objc_sources)
    set_source_files_properties(${objc_sources} PROPERTIES
      LANGUAGE CXX SKIP_PRECOMPILE_HEADERS ON
      COMPILE_OPTIONS "-xobjective-c++;${BRIDGEFUZZ_OBJC_FLAGS}")
    list(FILTER objc_sources INCLUDE REGEX "_arc(_test)?\\.mm$")
    set_property(SOURCE ${objc_sources} APPEND PROPERTY COMPILE_OPTIONS -fobjc-arc)
  endif()
endfunction()

# Most of the time that a small file takes to compile or lint goes to its headers. CMake's unity
# builds share that work, but leave out files with flags of their own, as `.mm` files have. This sets
# the variable NAME to a generated file that includes the given ones. NAME says whether it uses ARC.
function(bridgefuzz_unite name)
  list(TRANSFORM ARGN REPLACE "^.+$" "#include \"${CMAKE_CURRENT_SOURCE_DIR}/\\0\"")
  list(JOIN ARGN "  // NOLINT(bugprone-suspicious-include)\n" text)
  set(file "${CMAKE_CURRENT_BINARY_DIR}/Unity/unity_${name}.mm")
  file(CONFIGURE OUTPUT "${file}" CONTENT "${text}  // NOLINT(bugprone-suspicious-include)\n" @ONLY)
  set(${name} "${file}" PARENT_SCOPE)
endfunction()

# bridgefuzz_library(NAME SOURCES file... [LINK library...])
function(bridgefuzz_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_library(${name} STATIC)
  bridgefuzz_sources(${name} ${arg_SOURCES})
  target_link_libraries(${name} PUBLIC ${arg_LINK})
endfunction()

# bridgefuzz_executable(NAME SOURCES file... [LINK library...]), built into bin/.
function(bridgefuzz_executable name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(${name})
  bridgefuzz_sources(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LINK} sanitizer_defaults)
  if(APPLE)
    set(own_folder @loader_path)
  else()
    set(own_folder $ORIGIN)
  endif()
  # In an archive the pinned libraries are here. DYLD_LIBRARY_PATH would not do: dyld then gives the
  # system's frameworks the pinned libc++ too, which lacks symbols that they import.
  target_link_options(${name} BEFORE PRIVATE
    "LINKER:-rpath,${own_folder}/../../tools/lib"
    "LINKER:-rpath,${own_folder}/../../v8-${BRIDGEFUZZ_ENGINE}/lib")
  # The fixture library is beside it, or in the folder that `setup/build --into` makes for it.
  target_link_options(${name} PRIVATE
    "LINKER:-rpath,${own_folder}/${name}.lib" "LINKER:-rpath,${own_folder}")
  if(BRIDGEFUZZ_VARIANT STREQUAL "tsan" AND NOT APPLE)
    # A project's -dealloc methods call these, which clang's own list of exports leaves out.
    target_link_options(${name} PRIVATE "LINKER:--export-dynamic-symbol=__tsan_ignore_thread_*")
  endif()
endfunction()

# bridgefuzz_test(NAME [PURE] SOURCES file... [LINK library...]): a GoogleTest suite, part of `tests`.
# A PURE one uses neither V8 nor threads, so TSan's builds lack it, and one run serves both engines.
function(bridgefuzz_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "PURE" "" "SOURCES;LINK")
  if(arg_PURE AND BRIDGEFUZZ_VARIANT STREQUAL "tsan")
    return()
  endif()
  bridgefuzz_executable(${name} SOURCES ${arg_SOURCES} LINK ${arg_LINK} GTest::gtest_main)
  add_dependencies(tests ${name})
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  # GoogleTest's macros take far longer to optimize than to run.
  target_compile_options(${name} PRIVATE -O0)
  if(arg_PURE)
    set_tests_properties(${name} PROPERTIES LABELS pure)
  endif()
endfunction()

# Precompiles headers for a target. The result holds absolute paths, so the definition keeps ccache
# from handing it to another build tree.
function(bridgefuzz_precompile target)
  string(MD5 tree "${PROJECT_BINARY_DIR}")
  target_compile_definitions(${target} PRIVATE BRIDGEFUZZ_BUILD_TREE=tree_${tree})
  target_precompile_headers(${target} PRIVATE ${ARGN})
endfunction()

# Makes a text file includable as a string literal: #include "path/from/the/root.js.inc"
function(bridgefuzz_embed target)
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file NORMALIZE OUTPUT_VARIABLE source)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE name)
    set(output "${PROJECT_BINARY_DIR}/embedded/${name}.inc")
    get_source_file_property(has_rule "${output}" GENERATED)
    if(NOT has_rule)
      add_custom_command(OUTPUT "${output}" DEPENDS "${source}" VERBATIM
        COMMAND "${CMAKE_COMMAND}" "-DINPUT=${source}" "-DOUTPUT=${output}"
                -P "${PROJECT_SOURCE_DIR}/cmake/embed.cmake")
    endif()
    target_sources(${target} PRIVATE "${output}")
  endforeach()
  target_include_directories(${target} PRIVATE "${PROJECT_BINARY_DIR}/embedded")
endfunction()

# Writes NAME.txt in the build tree, one argument a line, for a compiler that CMake does not run.
function(bridgefuzz_write_arguments name)
  list(JOIN ARGN "\n" arguments)
  file(GENERATE OUTPUT "${CMAKE_BINARY_DIR}/${name}.txt" CONTENT "${arguments}\n")
endfunction()
