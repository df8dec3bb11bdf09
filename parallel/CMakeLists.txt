set(libraries Threads::Threads fmt::fmt ${CMAKE_DL_LIBS})
if(VESPID_WITH_CUDA)
  # The installed package chooses a runtime for itself.
  list(APPEND libraries $<BUILD_INTERFACE:CUDA::cudart_static>)
  list(JOIN CMAKE_CUDA_ARCHITECTURES " " architectures)
  set_source_files_properties(capabilities.cpp detail/cuda/gpus.cpp PROPERTIES
    COMPILE_DEFINITIONS VESPID_GPU_ARCHITECTURES="${architectures}")
endif()

vespid_layer(parallel
  SOURCES capabilities.cpp device.cpp message.cpp progress.cpp detail/forks.cpp detail/runtime.cpp
          detail/cpu/contention.cpp detail/cpu/cores.cpp detail/cpu/event_count.cpp
          detail/cpu/memory_hints.cpp detail/cpu/runtime.cpp detail/cpu/threads.cpp
  CPU detail/cpu/sort.cpp
  CUDA detail/cuda/driver.cpp detail/cuda/gpus.cpp detail/cuda/memory_pool.cpp detail/cuda/probe.cu
       detail/cuda/runtime.cpp detail/cuda/sort.cu detail/cuda/transfer.cpp
  LIBRARIES ${libraries})
