# Defines the target `objc_platform`: Apple's Objective-C API, Foundation, blocks and libdispatch.

add_library(objc_platform INTERFACE)
target_compile_options(objc_platform INTERFACE -fblocks)

if(APPLE)
  set(BRIDGEFUZZ_PLATFORM_SUFFIX apple)
  set(BRIDGEFUZZ_OBJC_FLAGS -fobjc-exceptions)
  target_link_libraries(objc_platform INTERFACE "-framework Foundation" objc)
  return()
endif()

set(BRIDGEFUZZ_PLATFORM_SUFFIX gnu)
# Under ARC, libdispatch's headers declare its objects as they do on macOS.
set(BRIDGEFUZZ_OBJC_FLAGS
    -fobjc-runtime=gnustep-1.6 -fobjc-exceptions -fconstant-string-class=NSConstantString
    -DGNUSTEP -DGNUSTEP_BASE_LIBRARY=1 -DGNU_RUNTIME=1 -D_NATIVE_OBJC_EXCEPTIONS
    "-DOS_OBJECT_HAVE_OBJC_SUPPORT=__has_feature(objc_arc)")
set(BRIDGEFUZZ_OBJC_HEADERS "${PROJECT_SOURCE_DIR}/objc_layer/include" /usr/include/GNUstep)

# What objc_layer/ is built on. GNUstep exports a partial _Block_copy and _Block_release, so
# BlocksRuntime must come first.
file(GLOB gnustep_library "/usr/lib/libgnustep-base.so" "/usr/lib/*/libgnustep-base.so")
file(GLOB objc_library "/usr/lib/*/libobjc.so.4")
set(beneath_layer
    "${BRIDGEFUZZ_TOOLCHAIN}/lib/libBlocksRuntime.so" "${BRIDGEFUZZ_TOOLCHAIN}/lib/libdispatch.so"
    ${gnustep_library} ${objc_library})
add_library(gnustep INTERFACE)
target_compile_options(gnustep INTERFACE -fblocks)
target_include_directories(gnustep SYSTEM INTERFACE "$<BUILD_INTERFACE:${BRIDGEFUZZ_OBJC_HEADERS}>")
target_link_libraries(gnustep INTERFACE ${beneath_layer})
target_link_options(gnustep INTERFACE LINKER:--allow-shlib-undefined)

target_link_libraries(objc_platform INTERFACE objc_layer gnustep)

# How an outside bridge's library is compiled and linked over the layer.
list(TRANSFORM BRIDGEFUZZ_OBJC_HEADERS PREPEND -isystem OUTPUT_VARIABLE BRIDGEFUZZ_OBJC_INCLUDE_FLAGS)
bridgefuzz_write_arguments(objc-compile
  -fblocks ${BRIDGEFUZZ_OBJC_FLAGS} ${BRIDGEFUZZ_OBJC_INCLUDE_FLAGS})
bridgefuzz_write_arguments(objc-link $<TARGET_FILE:objc_layer> ${beneath_layer})

# A project's sources see the stand-in for Apple's SDK, whose headers wrap the others. The toolchain
# has a root of its own, so the system's headers and libraries must be named, and they come last.
set(BRIDGEFUZZ_OBJC_SDK "${PROJECT_SOURCE_DIR}/objc_layer/include/sdk")
list(PREPEND BRIDGEFUZZ_OBJC_INCLUDE_FLAGS "-isystem${BRIDGEFUZZ_OBJC_SDK}")
set(multiarch ${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)
set(BRIDGEFUZZ_PROJECT_FLAGS
    -idirafter/usr/local/include -idirafter/usr/include/${multiarch} -idirafter/usr/include
    # Darwin declares asprintf and its like unasked.
    -D_GNU_SOURCE
    # GNUstep's types are not always Apple's, and Xcode's clang only warns of a mismatch.
    -Wno-error=incompatible-pointer-types)
set(BRIDGEFUZZ_PROJECT_LINK_FLAGS -Wl,-L/usr/local/lib -Wl,-L/usr/lib/${multiarch})
