# Decides which sources the compiler sees together.
#
# Most of a short file's time goes to its headers and their templates: 3 seconds with GCC, and 10
# with nvcc. So the sources of a target are joined into units that pay once. Few large units cost
# the least, and more of them keep more cores busy.

set(VESPID_APART "" CACHE STRING "Compile the sources whose paths match this regex on their own")

if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()
if(NOT DEFINED CMAKE_UNITY_BUILD_BATCH_SIZE)
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
  math(EXPR CMAKE_UNITY_BUILD_BATCH_SIZE "6 + 64 / ${cores}")
endif()

# Sets `result` to the size that cuts `count` sources into equal units, of at most the batch size.
function(vespid_unit_size result count)
  set(most ${CMAKE_UNITY_BUILD_BATCH_SIZE})
  if(NOT CMAKE_UNITY_BUILD OR count EQUAL 0)
    set(size 1)
  elseif(most EQUAL 0)
    set(size ${count})
  else()
    math(EXPR units "(${count} + ${most} - 1) / ${most}")
    math(EXPR size "(${count} + ${units} - 1) / ${units}")
  endif()
  set(${result} ${size} PARENT_SCOPE)
endfunction()

# Sorts the given sources, as whole paths, into the lists `apart` and `joined`.
function(vespid_split_sources)
  set(apart "")
  set(joined "")
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE name)
    if(NOT CMAKE_UNITY_BUILD OR (VESPID_APART AND name MATCHES "${VESPID_APART}"))
      list(APPEND apart ${source})
    else()
      list(APPEND joined ${source})
    endif()
  endforeach()
  set(apart ${apart} PARENT_SCOPE)
  set(joined ${joined} PARENT_SCOPE)
endfunction()

# Compiles the given sources into `target` with the host compiler.
function(vespid_add_sources target)
  vespid_split_sources(${ARGN})
  target_sources(${target} PRIVATE ${apart} ${joined})
  set_source_files_properties(${apart} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  list(LENGTH joined count)
  vespid_unit_size(size ${count})
  set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE ${size})
endfunction()

# A source has one language in CMake, so nvcc is given a file that includes the given sources.
function(vespid_add_cuda_unit target name)
  set(includes "")
  foreach(source IN LISTS ARGN)
    string(APPEND includes "#include \"${source}\"\n")
  endforeach()
  set(unit ${PROJECT_BINARY_DIR}/cuda/${name}.cu)
  file(CONFIGURE OUTPUT ${unit} CONTENT "${includes}")
  target_sources(${target} PRIVATE ${unit})
  set_source_files_properties(${unit} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# Compiles each of the given sources for one back end (cpu, cuda or emulated) into `target`.
function(vespid_add_kernels target backend)
  if(backend STREQUAL "emulated")
    target_compile_definitions(${target} PRIVATE VESPID_EMULATED_WARPS)
  endif()
  if(NOT backend STREQUAL "cuda")
    vespid_add_sources(${target} ${ARGN})
    return()
  endif()

  vespid_split_sources(${ARGN})
  foreach(source IN LISTS apart)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE name)
    vespid_add_cuda_unit(${target} ${name} ${source})
  endforeach()
  list(LENGTH joined count)
  vespid_unit_size(size ${count})
  set(first 0)
  while(first LESS count)
    list(SUBLIST joined ${first} ${size} sources)
    vespid_add_cuda_unit(${target} ${target}_${first} ${sources})
    math(EXPR first "${first} + ${size}")
  endwhile()
endfunction()

# Lets the sources of `target` parse the standard headers, and the given ones, once between them.
# ccache does better than that, and would not cache those files.
function(vespid_precompile target)
  if(NOT VESPID_CCACHE AND NOT CMAKE_UNITY_BUILD)
    set(headers algorithm chrono cmath deque filesystem functional map memory mutex optional span string
      thread variant vector ${ARGN})
    list(TRANSFORM headers REPLACE ".+" "$<$<COMPILE_LANGUAGE:CXX>:<\\0$<ANGLE-R>>")
    target_precompile_headers(${target} PRIVATE ${headers})
  endif()
endfunction()
