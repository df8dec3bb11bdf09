set(libraries OpenMP::OpenMP_CXX fmt::fmt ${CMAKE_DL_LIBS})
if(VESPID_WITH_CUDA)
  # The installed package chooses a runtime for itself.
  list(APPEND libraries $<BUILD_INTERFACE:CUDA::cudart_static>)
  list(JOIN CMAKE_CUDA_ARCHITECTURES " " architectures)
  set_source_files_properties(capabilities.cpp PROPERTIES
    COMPILE_DEFINITIONS VESPID_GPU_ARCHITECTURES="${architectures}")
endif()

vespid_layer(parallel
  SOURCES capabilities.cpp device.cpp message.cpp detail/runtime.cpp detail/cpu/memory_hints.cpp
          detail/cpu/runtime.cpp
  CPU detail/cpu/sort.cpp
  CUDA detail/cuda/runtime.cpp detail/cuda/sort.cu detail/cuda/upload.cpp
  LIBRARIES ${libraries})
