# Chooses the GPU architectures of a build. An architecture is a compute capability, such as 86.
#
# Machine code runs on the later GPUs of its own major version. PTX runs on every later GPU, but
# the driver must first compile it, which takes seconds and a driver as new as the toolkit.

# parallel/detail/gpu_limits.hpp has the limits of each of these.
set(vespid_shipped_architectures 75 80 86 89 90 100 120)
set(vespid_oldest_architecture 75)

# Sets `result` to the best code for `gpu`, of the architectures in the ascending list `offered`.
function(vespid_code_for result gpu offered)
  foreach(architecture IN LISTS offered)
    if(architecture LESS_EQUAL gpu)
      set(nearest ${architecture})
    endif()
  endforeach()
  math(EXPR generations_behind "${gpu} / 10 - ${nearest} / 10")
  if(generations_behind EQUAL 0)
    set(${result} ${nearest}-real PARENT_SCOPE)
  else()
    set(${result} ${nearest}-virtual PARENT_SCOPE)
  endif()
endfunction()

# Sets `result` to a value for CMAKE_CUDA_ARCHITECTURES, which is empty if no GPU needs code.
# `goal` is a value of VESPID_GPUS, `present` lists this machine's GPUs, and `offered` what the
# toolkit compiles for.
function(vespid_choose_architectures result goal present offered)
  list(SORT offered COMPARE NATURAL)
  set(gpus "")
  foreach(gpu IN LISTS present)
    if(gpu GREATER_EQUAL vespid_oldest_architecture)
      list(APPEND gpus ${gpu})
    endif()
  endforeach()

  if(goal STREQUAL "all")
    set(gpus ${vespid_shipped_architectures})
  elseif(goal STREQUAL "portable" AND NOT gpus)
    # An image or a login node builds for GPUs that it cannot see. These cover Turing to Hopper.
    set(gpus 75 80 90)
  endif()

  set(codes "")
  foreach(gpu IN LISTS gpus)
    vespid_code_for(code ${gpu} "${offered}")
    list(APPEND codes ${code})
  endforeach()
  if(goal STREQUAL "portable")
    list(APPEND codes ${vespid_oldest_architecture}-virtual)
  elseif(goal STREQUAL "all")
    # The newest PTX serves the GPUs that are yet to come.
    string(REPLACE real virtual code ${code})
    list(APPEND codes ${code})
  endif()
  list(REMOVE_DUPLICATES codes)
  list(SORT codes COMPARE NATURAL)
  # A bare number asks for both kinds of code.
  string(REGEX MATCHALL "[0-9]+-virtual" with_ptx "${codes}")
  foreach(ptx IN LISTS with_ptx)
    string(REPLACE -virtual "" number ${ptx})
    string(REPLACE "${number}-real;${ptx}" ${number} codes "${codes}")
  endforeach()
  set(${result} "${codes}" PARENT_SCOPE)
endfunction()
