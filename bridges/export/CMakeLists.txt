if(NOT TARGET launch_plan)
  return()
endif()

bridgefuzz_library(spec_writer
  SOURCES spec_writer.cc LINK driver_scripts launch_plan nlohmann_json::nlohmann_json)
bridgefuzz_embed(spec_writer player.js stand_in.js)
# It runs once, and the JSON templates are slow to optimize.
target_compile_options(spec_writer PRIVATE -O0)
