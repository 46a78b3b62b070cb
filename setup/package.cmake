# Adds the command line, the symboliser and every library of the pinned environments that they and
# the workers load to the folder STAGED, and packs it as ARCHIVE. System libraries stay out.
cmake_minimum_required(VERSION 3.25)
cmake_policy(SET CMP0207 NEW)
include("${CMAKE_CURRENT_LIST_DIR}/../cmake/toolchain.cmake")

set(prebuilt "${STAGED}/prebuilt")
cmake_path(GET BRIDGEFUZZ_TOOLCHAIN PARENT_PATH cache)
file(REAL_PATH "${cache}" cache)
if(NOT CMAKE_HOST_APPLE)
  set(CMAKE_OBJDUMP "${BRIDGEFUZZ_TOOLCHAIN}/bin/llvm-objdump")
endif()

# Copies a file under the name by which it is loaded, whatever that name links to.
function(copy_to folder file)
  cmake_path(GET file FILENAME name)
  file(REAL_PATH "${file}" real)
  file(MAKE_DIRECTORY "${folder}")
  if(NOT EXISTS "${folder}/${name}")
    file(COPY_FILE "${real}" "${folder}/${name}")
  endif()
endfunction()

# A library of the toolchain is shared by all. One of a V8 environment goes to that engine's folder.
# cmake/targets.cmake puts both in each program's search path.
function(bundle_libraries engine_folder)
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${ARGN}
    RESOLVED_DEPENDENCIES_VAR libraries CONFLICTING_DEPENDENCIES_PREFIX conflicts
    UNRESOLVED_DEPENDENCIES_VAR unresolved
    POST_EXCLUDE_REGEXES "^/usr/lib" "^/lib" "^/System/")
  foreach(name IN LISTS conflicts_FILENAMES)
    list(APPEND libraries ${conflicts_${name}})
  endforeach()
  file(REAL_PATH "${BRIDGEFUZZ_TOOLCHAIN}" toolchain)
  foreach(library IN LISTS libraries)
    file(REAL_PATH "${library}" real)
    cmake_path(IS_PREFIX toolchain "${real}" of_toolchain)
    cmake_path(IS_PREFIX cache "${real}" pinned)
    if(of_toolchain)
      copy_to("${prebuilt}/tools/lib" "${library}")
    elseif(pinned)
      copy_to("${prebuilt}/${engine_folder}/lib" "${library}")
    endif()
  endforeach()
endfunction()

set(tools "${CMAKE_CURRENT_LIST_DIR}/../build/release-14/bin/bridgefuzz_cli"
          "${BRIDGEFUZZ_TOOLCHAIN}/bin/llvm-symbolizer")
foreach(tool IN LISTS tools)
  copy_to("${prebuilt}/tools/bin" "${tool}")
endforeach()
bundle_libraries(tools ${tools})

foreach(engine 10 14)
  file(GLOB workers "${prebuilt}/*-${engine}/bin/*")
  # The workers lead to the fixture libraries.
  list(FILTER workers EXCLUDE REGEX "\\.(so|dylib|dSYM)$")
  if(workers)
    bundle_libraries("v8-${engine}" ${workers})
  endif()
endforeach()

cmake_path(GET STAGED PARENT_PATH parent)
cmake_path(GET STAGED FILENAME name)
file(ARCHIVE_CREATE OUTPUT "${ARCHIVE}.partial" PATHS "${name}" WORKING_DIRECTORY "${parent}"
     FORMAT gnutar COMPRESSION GZip COMPRESSION_LEVEL 1)
file(RENAME "${ARCHIVE}.partial" "${ARCHIVE}")
