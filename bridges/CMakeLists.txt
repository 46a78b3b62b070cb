bridgefuzz_library(driver_scripts SOURCES driver/scripts.cc LINK case_format)
bridgefuzz_embed(driver_scripts
  adapters/nativescript/adapter.js driver/agent.js driver/driver.js driver/gobject_crossings.js
  driver/objc_crossings.js driver/project_driver.js driver/stress_round.js)

add_subdirectory(builtin)
add_subdirectory(external)
add_subdirectory(export)
