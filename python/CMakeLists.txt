# The extension vespid._native. The top folder includes this one when pip builds all from source.
# As a project of its own it links an installed Vespid, and so builds in a minute.
if(NOT TARGET vespid::vespid)
  cmake_minimum_required(VERSION 3.22...4.1)
  project(vespid_python LANGUAGES CXX)
  find_package(vespid ${SKBUILD_PROJECT_VERSION} EXACT REQUIRED)
  set(VESPID_WITH_CUDA ${vespid_WITH_CUDA})
  if(VESPID_WITH_CUDA)
    set(CMAKE_CUDA_ARCHITECTURES ${vespid_CUDA_ARCHITECTURES})
    enable_language(CUDA)
  endif()
endif()

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
find_package(nanobind CONFIG REQUIRED)

# STABLE_ABI takes effect from Python 3.12 on.
nanobind_add_module(_native STABLE_ABI NB_SUPPRESS_WARNINGS PROTECT_STACK
  native/algorithms.cpp native/array.cpp native/columns.cpp native/datasets.cpp native/dlpack.cpp native/errors.cpp
  native/events.cpp native/features.cpp native/graph.cpp native/ids.cpp native/incremental.cpp native/module.cpp
  native/allocator.cpp native/interrupts.cpp native/defaults.cpp native/replay.cpp native/subgraphs.cpp native/temporal.cpp)
# nanobind's templates are most of each file's time, so the files are joined as the library's are.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set_target_properties(_native PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endif()
target_link_libraries(_native PRIVATE vespid::vespid $<TARGET_NAME_IF_EXISTS:vespid_flags>)
# Another extension in the process may hold another Vespid, or another CUDA runtime.
file(CONFIGURE OUTPUT exports.map CONTENT "{ global: PyInit__native; local: *; };\n")
target_link_options(_native PRIVATE LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map)

# nanobind optimises for size, which would not do for these loops.
add_library(vespid_python_kernels OBJECT native/convert.cpp)
if(VESPID_WITH_CUDA)
  target_sources(vespid_python_kernels PRIVATE native/convert.cu)
endif()
set_target_properties(vespid_python_kernels PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(vespid_python_kernels PRIVATE
  vespid::vespid $<TARGET_NAME_IF_EXISTS:vespid_flags>)
target_link_libraries(_native PRIVATE vespid_python_kernels)

# No shared library is copied into the package. Under its usual name it would take the place of the
# one that Python itself loads later, so scripts/build-wheels leaves that to auditwheel, which renames.
set_target_properties(_native PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS _native LIBRARY DESTINATION vespid)
install(PROGRAMS $<TARGET_FILE:vespid::program> DESTINATION vespid/bin)
