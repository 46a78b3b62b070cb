# Points CMake at the pinned compiler and tools, installing them first if need be.

# Sets `result` to the prefix of one environment of setup/packages.txt. Further arguments are for
# setup/install.
function(bridgefuzz_environment name result)
  execute_process(
    COMMAND "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../setup/install" "${name}" ${ARGN}
    OUTPUT_VARIABLE prefix OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(${result} "${prefix}" PARENT_SCOPE)
endfunction()

bridgefuzz_environment(toolchain BRIDGEFUZZ_TOOLCHAIN)

set(CMAKE_MAKE_PROGRAM "${BRIDGEFUZZ_TOOLCHAIN}/bin/ninja" CACHE FILEPATH "")
set(CMAKE_C_COMPILER "${BRIDGEFUZZ_TOOLCHAIN}/bin/clang")
set(CMAKE_CXX_COMPILER "${BRIDGEFUZZ_TOOLCHAIN}/bin/clang++")
set(CMAKE_PREFIX_PATH "${BRIDGEFUZZ_TOOLCHAIN}")
