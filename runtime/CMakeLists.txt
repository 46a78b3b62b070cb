add_library(bridge INTERFACE)
target_include_directories(bridge INTERFACE include)
target_link_libraries(bridge INTERFACE objc_platform)
