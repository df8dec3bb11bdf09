# Finds the compilers, and collects the flags of Vespid's own targets in vespid_flags.

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
# There are no modules, and looking for them would preprocess every source once more.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(${CMAKE_CURRENT_LIST_DIR}/cuda.cmake)

find_program(VESPID_CCACHE ccache)
if(VESPID_CCACHE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${VESPID_CCACHE})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${VESPID_CCACHE})
endif()

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)

# What the device headers need, in users' kernels too. CMake 3.25 drops the standard for nvcc.
set(vespid_nvcc_dialect -std=c++20 --extended-lambda --expt-relaxed-constexpr)

add_library(vespid_flags INTERFACE)
target_compile_options(vespid_flags INTERFACE
  # Options are aggregates, so an initializer that leaves fields out is the normal case.
  $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra -Wno-missing-field-initializers>
  # Nothing reads errno after arithmetic, and without it the rounding of each row's time is inlined.
  $<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno>
  $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${VESPID_WERROR}>>:-Werror>
  # A host call in device code is only a warning, and the kernel then compiles to nothing, so
  # nvcc's warnings are always errors.
  $<$<COMPILE_LANGUAGE:CUDA>:${vespid_nvcc_dialect} --Werror=all-warnings>)
