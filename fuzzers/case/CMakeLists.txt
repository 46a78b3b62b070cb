bridgefuzz_library(case_format
  SOURCES case.cc mode.cc operation_table.cc printer.cc words.cc
  LINK fmt::fmt)
