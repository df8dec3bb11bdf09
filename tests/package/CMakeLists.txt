# A project that uses Vespid as any other would. scripts/check-package builds it.
cmake_minimum_required(VERSION 3.22...4.1)
project(consumer LANGUAGES CXX)

option(OWN_KERNELS "Also build a program with kernels of its own" OFF)
set(VESPID_ARCHIVE "" CACHE FILEPATH "Fetch this source archive, in place of an installed package")

if(OWN_KERNELS)
  enable_language(CUDA)
endif()

if(VESPID_ARCHIVE)
  include(FetchContent)
  FetchContent_Declare(vespid URL ${VESPID_ARCHIVE})
  FetchContent_MakeAvailable(vespid)
else()
  find_package(vespid 0.1 REQUIRED)
endif()

add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE vespid::vespid)

if(OWN_KERNELS)
  set_source_files_properties(../../examples/operators.cpp PROPERTIES LANGUAGE CUDA)
  add_executable(kernels ../../examples/operators.cpp)
  target_link_libraries(kernels PRIVATE vespid::vespid)
endif()
