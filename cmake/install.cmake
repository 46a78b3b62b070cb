# `cmake --install` gives the runtime as the package Bridge, with the target Bridge::bridge. It
# refers to V8 and the toolchain where they are, so it serves this machine only.

install(TARGETS bridge bridge_native foundation_description objc_platform v8 EXPORT Bridge)
if(NOT APPLE)
  install(TARGETS objc_layer gnustep EXPORT Bridge)
endif()
install(EXPORT Bridge NAMESPACE Bridge:: FILE BridgeTargets.cmake DESTINATION lib/cmake/Bridge)
install(DIRECTORY runtime/include/ DESTINATION include)

# A program must be built with the same sanitizer as the library.
get_directory_property(link_options LINK_OPTIONS)
configure_file(cmake/BridgeConfig.cmake.in BridgeConfig.cmake @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/BridgeConfig.cmake" DESTINATION lib/cmake/Bridge)

add_test(NAME embedding_example
  COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DBUILD=${PROJECT_BINARY_DIR}"
          -P "${PROJECT_SOURCE_DIR}/examples/embedding_test.cmake")
