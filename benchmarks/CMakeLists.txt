# A family of cases is one file that defines a `family` object. The table follows this order.
set(families bfs.cpp components.cpp sssp.cpp pagerank.cpp triangles.cpp cores.cpp incremental.cpp
  read.cpp)
if(VESPID_WITH_CUDA)
  find_package(CUDAToolkit 12.8 REQUIRED)  # The baseline uses cub::DeviceMerge.
  set(families updates.cpp build.cpp snapshot.cpp window.cpp ${families} sampling.cpp
    leiden.cu kmeans.cu heap.cu queue.cu sort.cu)
endif()

find_package(benchmark REQUIRED)

add_executable(vespid-bench ${families} support/changing_graph.cpp support/main.cpp
  support/workloads.cpp)
vespid_add_kernels(vespid-bench cpu support/pairs.cpp)
if(VESPID_WITH_CUDA)
  target_sources(vespid-bench PRIVATE support/csr_baseline.cu support/cusparse_baseline.cpp)
  target_link_libraries(vespid-bench PRIVATE CUDA::cusparse)
  vespid_add_kernels(vespid-bench cuda support/pairs.cpp)
endif()
target_include_directories(vespid-bench PRIVATE support)
target_link_libraries(vespid-bench PRIVATE vespid vespid_flags benchmark::benchmark fmt::fmt)

if(TARGET vespid::distributed)
  add_executable(vespid-bench-mpi distributed.cpp)
  target_include_directories(vespid-bench-mpi PRIVATE support)
  target_link_libraries(vespid-bench-mpi PRIVATE vespid::distributed vespid_flags)
endif()
