# Finds the compilers, and collects the flags of Vespid's own targets in vespid_flags.

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

set(VESPID_WITH_CUDA OFF)
if(VESPID_CUDA)
  # This also looks in /usr/local/cuda, and looks again next time if it finds nothing.
  find_package(CUDAToolkit QUIET)
  if(CUDAToolkit_FOUND AND CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.4)
    if(NOT DEFINED CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
      set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE} CACHE FILEPATH "CUDA compiler")
    endif()
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
      # Machine code for Hopper; the driver compiles for any other GPU from Turing on.
      set(CMAKE_CUDA_ARCHITECTURES 75-virtual 90-real CACHE STRING "GPU architectures")
    endif()
    enable_language(CUDA)
    set(VESPID_WITH_CUDA ON)
  elseif(CUDAToolkit_FOUND)
    message(WARNING "CUDA ${CUDAToolkit_VERSION} is older than 12.4: building the CPU back end alone")
  else()
    message(STATUS "No CUDA toolkit found: building the CPU back end alone")
  endif()
endif()

find_program(VESPID_CCACHE ccache)
if(VESPID_CCACHE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${VESPID_CCACHE})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${VESPID_CCACHE})
endif()

find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(fmt REQUIRED)

# What the device headers need, in users' kernels too. CMake 3.25 drops the standard for nvcc.
set(vespid_nvcc_dialect -std=c++20 --extended-lambda --expt-relaxed-constexpr)

add_library(vespid_flags INTERFACE)
target_compile_options(vespid_flags INTERFACE
  # Options are aggregates, so an initializer that leaves fields out is the normal case.
  $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra -Wno-missing-field-initializers>
  $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${VESPID_WERROR}>>:-Werror>
  # A host call in device code is only a warning, and the kernel then compiles to nothing, so
  # nvcc's warnings are always errors.
  $<$<COMPILE_LANGUAGE:CUDA>:${vespid_nvcc_dialect} --Werror=all-warnings -lineinfo>)

# Parsing the standard headers is a third of a short file's time, so targets with many files parse
# them once. ccache does better than that, and would not cache those files.
function(vespid_precompile target)
  if(NOT VESPID_CCACHE)
    set(headers algorithm filesystem functional memory optional span string thread variant vector ${ARGN})
    list(TRANSFORM headers REPLACE ".+" "$<$<COMPILE_LANGUAGE:CXX>:<\\0$<ANGLE-R>>")
    target_precompile_headers(${target} PRIVATE ${headers})
  endif()
endfunction()
