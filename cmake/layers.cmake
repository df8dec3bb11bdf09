# A layer is one top-level folder. It sees its own headers and those of the layers it names, as
# <vespid/FOLDER/...>, and no others: an include against the layering fails to compile.

# vespid_layer(NAME
#   USES layers...       the layers whose headers it may include
#   SOURCES files...     compiled once
#   KERNELS files...     compiled once for each back end
#   CPU files...         the CPU back end's alone
#   CUDA files...        the CUDA back end's alone
#   LIBRARIES targets...)
function(vespid_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;SOURCES;KERNELS;CPU;CUDA;LIBRARIES")

  set(include_root ${CMAKE_CURRENT_BINARY_DIR}/include)
  file(MAKE_DIRECTORY ${include_root}/vespid ${PROJECT_BINARY_DIR}/include/vespid)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_root}/vespid/${name} SYMBOLIC)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/include/vespid/${name} SYMBOLIC)

  list(TRANSFORM arg_USES PREPEND vespid_)
  add_library(vespid_${name} INTERFACE)
  target_include_directories(vespid_${name} INTERFACE ${include_root} ${PROJECT_BINARY_DIR}/config)
  target_link_libraries(vespid_${name} INTERFACE ${arg_USES} ${arg_LIBRARIES})
  set_property(GLOBAL APPEND PROPERTY vespid_libraries ${arg_LIBRARIES})
  set_property(GLOBAL APPEND PROPERTY vespid_layers ${name})

  set(parts host cpu)
  if(VESPID_WITH_CUDA)
    list(APPEND parts cuda)
  endif()
  if(VESPID_TESTS AND VESPID_EMULATED_WARPS)
    list(APPEND parts emulated)
  endif()
  set(host_sources ${arg_SOURCES})
  set(cpu_sources ${arg_CPU} ${arg_KERNELS})
  set(emulated_sources ${cpu_sources})
  set(cuda_sources ${arg_CUDA} ${arg_KERNELS})

  foreach(part IN LISTS parts)
    if(NOT ${part}_sources)
      continue()
    endif()
    set(objects vespid_${name}_${part})
    add_library(${objects} OBJECT)
    if(part STREQUAL "cuda")
      target_sources(${objects} PRIVATE ${arg_CUDA})
      # CMake 3.31 would join these, and nvcc cannot tell their unnamed namespaces' kernels apart.
      list(FILTER arg_CUDA INCLUDE REGEX "\\.cu$")
      set_source_files_properties(${arg_CUDA} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
      vespid_add_kernels(${objects} cuda ${arg_KERNELS})
    else()
      vespid_add_kernels(${objects} ${part} ${${part}_sources})
    endif()
    target_link_libraries(${objects} PRIVATE vespid_${name} vespid_flags)
    list(LENGTH ${part}_sources files)
    if(files GREATER 5 AND NOT part STREQUAL "cuda")
      vespid_precompile(${objects})
    endif()
    set_property(GLOBAL APPEND PROPERTY vespid_${part}_objects $<TARGET_OBJECTS:${objects}>)
  endforeach()
endfunction()

# Makes the library `target` from every layer's host and CUDA objects and those of `cpu_backend`.
function(vespid_library target cpu_backend)
  add_library(${target} STATIC)
  foreach(part host cuda ${cpu_backend})
    get_property(objects GLOBAL PROPERTY vespid_${part}_objects)
    target_sources(${target} PRIVATE ${objects})
  endforeach()
  get_property(libraries GLOBAL PROPERTY vespid_libraries)
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include> $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/config>)
  target_compile_options(${target} INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:${vespid_nvcc_dialect}>")
  target_link_libraries(${target} PUBLIC ${libraries})
endfunction()

# Joins the layers into vespid::vespid.
function(vespid_link_layers)
  configure_file(cmake/config.hpp.in ${PROJECT_BINARY_DIR}/config/vespid/config.hpp)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/vespid.hpp
       ${PROJECT_BINARY_DIR}/include/vespid/vespid.hpp SYMBOLIC)
  vespid_library(vespid cpu)
  add_library(vespid::vespid ALIAS vespid)
endfunction()
