# A library of its own, so that vespid::vespid and its users need no MPI.

file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/include/vespid/distributed SYMBOLIC)

add_library(vespid_distributed STATIC
  algorithms.cpp communicator.cpp detail/fault.cpp sharded_graph.cpp detail/shard.cpp)
add_library(vespid::distributed ALIAS vespid_distributed)
target_link_libraries(vespid_distributed
  PUBLIC vespid MPI::MPI_CXX
  PRIVATE $<BUILD_INTERFACE:vespid_flags>)

set(kernels batch_steps collectives components pagerank paths)
list(TRANSFORM kernels REPLACE ".+" "detail/\\0.cpp")
vespid_add_kernels(vespid_distributed cpu ${kernels})
# A kernel source specialises what the others call, so it cannot follow them in one unit.
set_source_files_properties(${kernels} PROPERTIES UNITY_GROUP kernels)
set_target_properties(vespid_distributed PROPERTIES UNITY_BUILD_MODE GROUP)
if(VESPID_WITH_CUDA)
  # nvcc does not understand MPI's flags, and no kernel source needs them.
  add_library(vespid_distributed_cuda OBJECT)
  vespid_add_kernels(vespid_distributed_cuda cuda ${kernels})
  target_link_libraries(vespid_distributed_cuda PRIVATE vespid vespid_flags)
  target_sources(vespid_distributed PRIVATE $<TARGET_OBJECTS:vespid_distributed_cuda>)
endif()
