# One suite, linked once for each back end that it runs on:
#
#   *_test.cpp          uses the public interface, on test_device(); compiled once
#   *_kernel_test.cpp   has kernels of its own; compiled for each back end
#   *_host_test.cpp     touches no device; runs once, with the CPU suite
#   *_test.cu           is CUDA's alone

find_package(GTest REQUIRED)
find_package(Boost CONFIG REQUIRED)

file(GLOB_RECURSE public_tests CONFIGURE_DEPENDS *_test.cpp)
file(GLOB_RECURSE kernel_tests CONFIGURE_DEPENDS *_kernel_test.cpp)
file(GLOB_RECURSE host_tests CONFIGURE_DEPENDS *_host_test.cpp)
file(GLOB_RECURSE cuda_tests CONFIGURE_DEPENDS *_test.cu)
list(REMOVE_ITEM public_tests ${kernel_tests} ${host_tests} "")
list(FILTER public_tests EXCLUDE REGEX "/tests/distributed/")
if(NOT VESPID_APPS)
  list(FILTER public_tests EXCLUDE REGEX "/tests/apps/")
endif()

add_library(vespid_test_setup INTERFACE)
target_include_directories(vespid_test_setup INTERFACE support
  $<TARGET_PROPERTY:vespid,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(vespid_test_setup INTERFACE vespid_flags GTest::gtest GTest::gmock Boost::boost)
# Test code is mostly assertions, which are slow to optimise and gain nothing from it.
target_compile_options(vespid_test_setup INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-O0>)

set(common_headers random gmock/gmock.h)
# Where clang-tidy and clangd read the files, each must include what it uses of the library.
if(NOT CMAKE_EXPORT_COMPILE_COMMANDS)
  list(APPEND common_headers vespid/vespid.hpp)
endif()

add_library(vespid_public_tests OBJECT ${public_tests} support/corpus.cpp support/event_model.cpp support/graph_model.cpp
  support/graph_stream.cpp support/sample_graphs.cpp)
target_link_libraries(vespid_public_tests PRIVATE vespid_test_setup)
vespid_precompile(vespid_public_tests ${common_headers})
if(VESPID_APPS)
  find_package(nlohmann_json REQUIRED)
  target_link_libraries(vespid_public_tests PRIVATE nlohmann_json::nlohmann_json)
endif()
set_source_files_properties(support/corpus.cpp PROPERTIES
  COMPILE_DEFINITIONS VESPID_DEFAULT_CORPUS="${PROJECT_SOURCE_DIR}/../shared/corpus")

function(vespid_test_suite backend library)
  set(suite vespid-tests-${backend})
  # A program's own sources would wait until the vespid program is linked, and these do not.
  set(objects vespid_${backend}_tests)
  add_library(${objects} OBJECT ${ARGN})
  vespid_add_kernels(${objects} ${backend} support/main.cpp ${kernel_tests})
  target_link_libraries(${objects} PRIVATE vespid_test_setup ${library})
  vespid_precompile(${objects} ${common_headers})

  add_executable(${suite})
  target_link_libraries(${suite} PRIVATE ${objects} vespid_public_tests vespid_test_setup ${library})
  if(VESPID_APPS)
    add_dependencies(${suite} vespid_program)
  endif()
  add_test(NAME ${backend} COMMAND ${suite} --gtest_brief=1)
  # More threads than cores make races likely on a small machine.
  set_tests_properties(${backend} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1800
    ENVIRONMENT "OMP_NUM_THREADS=4")
endfunction()

vespid_test_suite(cpu vespid ${host_tests})

if(VESPID_EMULATED_WARPS)
  find_package(Boost CONFIG REQUIRED COMPONENTS context)
  vespid_library(vespid_emulated emulated)
  vespid_add_kernels(vespid_emulated emulated support/emulated_warp.cpp)
  target_link_libraries(vespid_emulated PRIVATE Boost::context vespid_flags)
  vespid_test_suite(emulated vespid_emulated)
endif()

if(VESPID_WITH_CUDA)
  vespid_test_suite(cuda vespid ${cuda_tests})
else()
  add_test(NAME cuda COMMAND ${CMAKE_COMMAND} -E echo "Skipped: this build is for ${vespid_back_ends}")
  set_tests_properties(cuda PROPERTIES SKIP_REGULAR_EXPRESSION Skipped)
endif()

add_test(NAME architectures COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/cmake/architectures_test.cmake)

if(TARGET vespid::distributed)
  add_subdirectory(distributed)
endif()
