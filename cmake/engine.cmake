# Defines the target `v8` for BRIDGEFUZZ_ENGINE, and detects what that V8 can do.

set(v8_platform v8)

# The command line writes this for an engine of a project, once it has probed it.
set(described "${PROJECT_SOURCE_DIR}/build/engines/${BRIDGEFUZZ_ENGINE}/engine.cmake")
if(EXISTS "${described}")
  include("${described}")
else()
  bridgefuzz_environment("v8-${BRIDGEFUZZ_ENGINE}" prefix)
  set(v8_headers "${prefix}/include/node")
  set(v8_library_folders "${prefix}/lib")
  file(GLOB v8_libraries "${prefix}/lib/libnode.so.*" "${prefix}/lib/libnode.*.dylib")

  include(CheckCXXSourceCompiles)
  set(CMAKE_REQUIRED_INCLUDES "${v8_headers}")
  check_cxx_source_compiles("
    #include <v8-weak-callback-info.h>
    int main() { return static_cast<int>(v8::WeakCallbackType::kFinalizer); }"
    BRIDGE_HAS_FINALIZERS)
  unset(CMAKE_REQUIRED_INCLUDES)
endif()

add_library(v8 INTERFACE)
target_include_directories(v8 SYSTEM INTERFACE "$<BUILD_INTERFACE:${v8_headers}>")
target_link_libraries(v8 INTERFACE ${v8_libraries})
list(TRANSFORM v8_library_folders PREPEND "LINKER:-rpath,")
target_link_options(v8 INTERFACE ${v8_library_folders})
target_compile_definitions(v8 INTERFACE
  ${v8_defines} BRIDGE_HAS_FINALIZERS=$<BOOL:${BRIDGE_HAS_FINALIZERS}>)
