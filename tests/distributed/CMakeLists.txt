# One job of four ranks, in which each test runs on the first one, two, three and four of them.

add_executable(vespid-tests-mpi main.cpp sharded_graph_test.cpp ../support/corpus.cpp)
target_link_libraries(vespid-tests-mpi PRIVATE vespid_test_setup vespid::distributed)
set_source_files_properties(../support/corpus.cpp PROPERTIES
  COMPILE_DEFINITIONS VESPID_DEFAULT_CORPUS="${PROJECT_SOURCE_DIR}/../shared/corpus")

# The tests of vespid-mpi are with those of vespid, and look for this beside themselves.
file(COPY ../support/mpirun-here DESTINATION ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

# Open MPI keeps much that it never frees, and the sanitizers' presets do not build this.
if(CMAKE_CXX_FLAGS MATCHES -fsanitize)
  return()
endif()

set(devices cpu)
if(VESPID_WITH_CUDA)
  list(APPEND devices cuda)
endif()
foreach(device IN LISTS devices)
  add_test(NAME mpi-${device} COMMAND
    ${CMAKE_CURRENT_SOURCE_DIR}/../support/mpirun-here 4 $<TARGET_FILE:vespid-tests-mpi> ${device}
    --gtest_brief=1)
  set_tests_properties(mpi-${device} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 RUN_SERIAL ON)
endforeach()
