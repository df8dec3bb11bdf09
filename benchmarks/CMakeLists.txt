# A family of cases is one file that defines a `family` object. The table follows this order.
set(families bfs.cpp components.cpp sssp.cpp pagerank.cpp triangles.cpp cores.cpp incremental.cpp
  everyday.cpp shapes.cpp events.cpp features.cpp read.cpp)
if(VESPID_APPS)
  list(APPEND families replay.cpp)
endif()
if(VESPID_WITH_CUDA)
  find_package(CUDAToolkit 12.8 REQUIRED)  # The baseline uses cub::DeviceMerge.
  set(families updates.cpp build.cpp ids.cpp snapshot.cpp window.cpp ${families} sampling.cpp
    leiden.cu kmeans.cu heap.cu queue.cu sort.cu)
endif()

find_package(benchmark REQUIRED)
find_package(Boost CONFIG REQUIRED)

add_library(vespid_bench_frame OBJECT support/main.cpp support/workloads.cpp)
target_include_directories(vespid_bench_frame PUBLIC support)
target_compile_definitions(vespid_bench_frame PRIVATE VESPID_TARGETS="${CMAKE_CURRENT_SOURCE_DIR}/targets.tsv")
target_link_libraries(vespid_bench_frame PUBLIC vespid vespid_flags benchmark::benchmark fmt::fmt)

# A program's own sources would wait until the vespid program is linked, and these do not.
add_library(vespid_bench_cases OBJECT ${families} support/changing_graph.cpp)
target_link_libraries(vespid_bench_cases PUBLIC vespid_bench_frame Boost::boost)
add_executable(vespid-bench)
target_link_libraries(vespid-bench PRIVATE vespid_bench_cases vespid_bench_frame)
if(VESPID_APPS)
  add_dependencies(vespid-bench vespid_program)
endif()
if(VESPID_WITH_CUDA)
  target_sources(vespid_bench_cases PRIVATE support/csr_baseline.cu support/cusparse_baseline.cpp)
  target_link_libraries(vespid_bench_cases PUBLIC CUDA::cusparse)

  # A program of its own, since it takes all of the GPU's memory.
  add_executable(vespid-scale scale.cu)
  target_link_libraries(vespid-scale PRIVATE vespid_bench_frame)
endif()

if(TARGET vespid::distributed)
  add_executable(vespid-bench-mpi distributed.cpp)
  target_include_directories(vespid-bench-mpi PRIVATE support)
  target_link_libraries(vespid-bench-mpi PRIVATE vespid::distributed vespid_flags)
endif()
