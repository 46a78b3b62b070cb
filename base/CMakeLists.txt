find_package(reproc++ REQUIRED)

bridgefuzz_library(base
  SOURCES child_guard.cc console.cc files.cc process.cc scratch.cc tar.cc text.cc
  LINK fmt::fmt reproc++)
set_target_properties(base PROPERTIES UNITY_BUILD ON)
