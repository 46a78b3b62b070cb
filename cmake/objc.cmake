# Defines the target `objc_platform`: the Objective-C runtime, Foundation, blocks and libdispatch.

add_library(objc_platform INTERFACE)
target_compile_options(objc_platform INTERFACE -fblocks)

if(APPLE)
  set(BRIDGEFUZZ_OBJC_BACK_END apple)
  set(BRIDGEFUZZ_OBJC_FLAGS -fno-objc-arc -fobjc-exceptions)
  target_link_libraries(objc_platform INTERFACE "-framework Foundation" objc)
else()
  set(BRIDGEFUZZ_OBJC_BACK_END gnu)
  set(BRIDGEFUZZ_OBJC_FLAGS
      -fobjc-runtime=gcc -fobjc-exceptions -fconstant-string-class=NSConstantString
      -DGNUSTEP -DGNUSTEP_BASE_LIBRARY=1 -DGNU_RUNTIME=1 -D_NATIVE_OBJC_EXCEPTIONS)

  # The compiler has its own sysroot, and GCC's other headers would shadow clang's, so only GCC's
  # objc/ folder is copied. GNUstep also wants a blocks_runtime.h that GCC does not ship.
  file(GLOB gcc_objc_headers "/usr/lib/gcc/*/*/include/objc/*.h")
  set(objc_include "${CMAKE_BINARY_DIR}/objc-include")
  file(COPY ${gcc_objc_headers} DESTINATION "${objc_include}/objc")
  file(CONFIGURE OUTPUT "${objc_include}/objc/blocks_runtime.h" CONTENT "#include <Block.h>\n")
  target_include_directories(objc_platform SYSTEM INTERFACE
    "$<BUILD_INTERFACE:${objc_include}>" /usr/include/GNUstep)

  file(GLOB gnustep_library "/usr/lib/libgnustep-base.so" "/usr/lib/*/libgnustep-base.so")
  file(GLOB objc_library "/usr/lib/*/libobjc.so.4")
  # GNUstep exports a partial _Block_copy and _Block_release, so BlocksRuntime must come first.
  target_link_libraries(objc_platform INTERFACE
    "${BRIDGEFUZZ_TOOLCHAIN}/lib/libBlocksRuntime.so" "${BRIDGEFUZZ_TOOLCHAIN}/lib/libdispatch.so"
    ${gnustep_library} ${objc_library})
  target_link_options(objc_platform INTERFACE LINKER:--allow-shlib-undefined)
endif()
