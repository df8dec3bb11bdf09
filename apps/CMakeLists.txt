find_package(cxxopts 3 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)

add_library(vespid_commands OBJECT)
vespid_add_sources(vespid_commands
  betweenness.cpp convert.cpp generate.cpp info.cpp katz.cpp mine.cpp modularity.cpp
  multiply.cpp propagate.cpp reach.cpp replay.cpp tracked.cpp truss.cpp
  distances.cpp eigenvector.cpp extract.cpp forest.cpp mixing.cpp order.cpp path.cpp similarity.cpp
  features.cpp motifs.cpp support/event_input.cpp verify/event_patterns.cpp
  support/analysis.cpp support/changes_file.cpp support/graph_file.cpp
  support/parse_arguments.cpp support/program.cpp support/replay_usage.cpp
  support/report.cpp support/result.cpp support/settings.cpp support/stop_signals.cpp
  support/tracker_commands.cpp support/wording.cpp
  verify/edge_model.cpp verify/mining.cpp verify/partitions.cpp verify/plain_graph.cpp
  verify/temporal_paths.cpp verify/tracked_results.cpp verify/window_model.cpp)
target_link_libraries(vespid_commands
  PUBLIC vespid::vespid vespid_flags
  PRIVATE cxxopts::cxxopts nlohmann_json::nlohmann_json)

# These two are large templates that run once. They are still optimised a little, since the whole
# program may get their copies of the standard library's inline functions.
set_source_files_properties(support/parse_arguments.cpp support/report.cpp
  PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
vespid_precompile(vespid_commands)

add_executable(vespid_program main.cpp)
add_executable(vespid::program ALIAS vespid_program)
set_target_properties(vespid_program PROPERTIES OUTPUT_NAME vespid)
target_link_libraries(vespid_program PRIVATE vespid_commands)

if(TARGET vespid::distributed)
  add_executable(vespid-mpi mpi/main.cpp mpi/read_share.cpp mpi/sharded_backend.cpp)
  target_link_libraries(vespid-mpi PRIVATE vespid_commands vespid::distributed)
endif()
