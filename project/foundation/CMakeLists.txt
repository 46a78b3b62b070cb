add_executable(describe_foundation main.cc source.cc supplement.cc ../api_metadata.cc)
target_link_libraries(describe_foundation PRIVATE header_reader)
# It is no program of the product, so it stays out of bin/.
set_target_properties(describe_foundation PROPERTIES
  UNITY_BUILD ON RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
