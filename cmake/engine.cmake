# Defines the target `v8` for BRIDGEFUZZ_ENGINE, and detects what that V8 can do.

include(CheckCXXSourceCompiles)

bridgefuzz_environment("v8-${BRIDGEFUZZ_ENGINE}" BRIDGEFUZZ_V8_PREFIX)
file(GLOB v8_library "${BRIDGEFUZZ_V8_PREFIX}/lib/libnode.so.*"
     "${BRIDGEFUZZ_V8_PREFIX}/lib/libnode.*.dylib")

add_library(v8 INTERFACE)
target_include_directories(v8 SYSTEM INTERFACE "${BRIDGEFUZZ_V8_PREFIX}/include/node")
target_link_libraries(v8 INTERFACE ${v8_library})
target_link_options(v8 INTERFACE "LINKER:-rpath,${BRIDGEFUZZ_V8_PREFIX}/lib")

set(CMAKE_REQUIRED_INCLUDES "${BRIDGEFUZZ_V8_PREFIX}/include/node")
check_cxx_source_compiles("
  #include <v8-weak-callback-info.h>
  int main() { return static_cast<int>(v8::WeakCallbackType::kFinalizer); }"
  BRIDGE_HAS_FINALIZERS)
unset(CMAKE_REQUIRED_INCLUDES)
target_compile_definitions(v8 INTERFACE BRIDGE_HAS_FINALIZERS=$<BOOL:${BRIDGE_HAS_FINALIZERS}>)
