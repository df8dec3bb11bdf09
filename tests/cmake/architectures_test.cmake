# Which GPU architectures a build chooses, for each goal, machine and toolkit.
cmake_minimum_required(VERSION 3.22)
include(${CMAKE_CURRENT_LIST_DIR}/../../cmake/architectures.cmake)

# What `nvcc --list-gpu-code` prints, in its order.
set(cuda_12_4 50 52 53 60 61 62 70 72 75 80 86 87 89 90)
set(cuda_13_0 75 80 86 87 88 89 90 100 110 103 120 121)

function(expect goal present toolkit expected)
  vespid_choose_architectures(chosen ${goal} "${present}" "${${toolkit}}")
  if(NOT chosen STREQUAL expected)
    message(SEND_ERROR "${goal} on '${present}' with ${toolkit} gives '${chosen}', not '${expected}'")
  endif()
endfunction()

expect(local "" cuda_13_0 "")
expect(local 70 cuda_12_4 "")
expect(local 89 cuda_13_0 89-real)
expect(local 103 cuda_13_0 103-real)
expect(local "120;61;86;86" cuda_13_0 "86-real;120-real")
expect(local 107 cuda_13_0 103-real)
expect(local 120 cuda_12_4 90-virtual)

expect(portable "" cuda_13_0 "75;80-real;90-real")
expect(portable 75 cuda_13_0 75)
expect(portable 90 cuda_12_4 "75-virtual;90-real")

expect(all "" cuda_13_0 "75-real;80-real;86-real;89-real;90-real;100-real;120")
expect(all 86 cuda_12_4 "75-real;80-real;86-real;89-real;90")
