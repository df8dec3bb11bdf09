# Decides whether the build has the CUDA back end, and for which GPUs. It sets VESPID_WITH_CUDA,
# and puts the decision into words in vespid_back_ends.

include(${CMAKE_CURRENT_LIST_DIR}/architectures.cmake)

set(VESPID_GPUS portable CACHE STRING "Which GPUs to build for: local, portable or all")
set_property(CACHE VESPID_GPUS PROPERTY STRINGS local portable all)
if(NOT VESPID_GPUS MATCHES "^(local|portable|all)$")
  message(FATAL_ERROR "VESPID_GPUS is '${VESPID_GPUS}', but must be local, portable or all")
endif()

# Sets `present` to the architectures of this machine's GPUs, and `why_none` in case none will do.
function(vespid_find_gpus)
  set(present "" PARENT_SCOPE)
  if(CMAKE_CROSSCOMPILING)
    set(why_none "the build is for another machine" PARENT_SCOPE)
    return()
  endif()
  try_run(vespid_list_gpus_status vespid_list_gpus_compiled ${PROJECT_BINARY_DIR}/list_gpus
    ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/list_gpus.cpp LINK_LIBRARIES CUDA::cudart_static
    COMPILE_OUTPUT_VARIABLE log RUN_OUTPUT_VARIABLE answer)
  if(NOT vespid_list_gpus_compiled)
    message(FATAL_ERROR "No program links with this CUDA toolkit. -DVESPID_CUDA=OFF builds without.\n${log}")
  elseif(vespid_list_gpus_status EQUAL 0)
    set(present "${answer}" PARENT_SCOPE)
    set(why_none "this machine's GPU is older than sm_${vespid_oldest_architecture}" PARENT_SCOPE)
  else()
    set(why_none "${answer}" PARENT_SCOPE)
  endif()
endfunction()

# Sets CMAKE_CUDA_ARCHITECTURES, or else `why_not`. Neither is cached, so that each run of CMake
# sees the GPUs that are there now.
function(vespid_set_architectures)
  execute_process(COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} --list-gpu-code
    OUTPUT_VARIABLE offered COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[0-9]+" offered "${offered}")
  vespid_find_gpus()
  vespid_choose_architectures(chosen ${VESPID_GPUS} "${present}" "${offered}")
  if(chosen)
    set(CMAKE_CUDA_ARCHITECTURES ${chosen} PARENT_SCOPE)
  else()
    set(why_not "${why_none}" PARENT_SCOPE)
  endif()
endfunction()

set(why_not "")
if(VESPID_CUDA)
  # This also looks in /usr/local/cuda, and looks again next time if it finds nothing.
  find_package(CUDAToolkit QUIET)
endif()
if(NOT VESPID_CUDA)
  set(why_not "VESPID_CUDA is off")
elseif(NOT CUDAToolkit_FOUND)
  set(why_not "no CUDA toolkit was found")
elseif(CUDAToolkit_VERSION VERSION_LESS 12.4)
  set(why_not "CUDA ${CUDAToolkit_VERSION} is older than 12.4")
elseif(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  vespid_set_architectures()
endif()

if(why_not)
  set(VESPID_WITH_CUDA OFF)
  set(vespid_back_ends "the CPU alone: ${why_not}")
  if(VESPID_GPUS STREQUAL "all")
    message(FATAL_ERROR "VESPID_GPUS is 'all', but ${why_not}")
  endif()
else()
  if(NOT DEFINED CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
    set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE} CACHE FILEPATH "CUDA compiler")
  endif()
  enable_language(CUDA)
  set(VESPID_WITH_CUDA ON)
  list(JOIN CMAKE_CUDA_ARCHITECTURES " " architectures)
  set(vespid_back_ends "the CPU, and with CUDA ${CUDAToolkit_VERSION} for the GPU architectures ${architectures}")
endif()
