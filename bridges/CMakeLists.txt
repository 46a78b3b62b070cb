bridgefuzz_library(driver_scripts SOURCES driver/scripts.cc LINK case_format)
bridgefuzz_embed(driver_scripts
  driver/driver.js driver/echo_worker.js driver/exercises.js driver/project_driver.js)

add_subdirectory(builtin)
