# A libFuzzer program for each parser. They need a build of their own, with Clang:
#
#   CXX=clang++ CXXFLAGS="-g -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all" \
#     cmake -S . -B build-fuzz -DVESPID_FUZZERS=ON -DVESPID_CUDA=OFF -DVESPID_APPS=OFF
#   cmake --build build-fuzz
#   build-fuzz/bin/vespid-fuzz-metis -max_total_time=600 -dict=tests/datasets/fuzz/words.dict
#
# Give -malloc_limit_mb=2200 too, since a zstd frame may reserve a window of 2 GiB.

add_library(vespid_fuzz_reader OBJECT fuzz_reader.cpp)
target_include_directories(vespid_fuzz_reader PRIVATE ../../support)
target_link_libraries(vespid_fuzz_reader PUBLIC vespid PRIVATE vespid_flags)

foreach(parser metis dimacs mtx edges adjacency graphalytics updates vespid graphml gml pajek sif
               archive checkpoint table detection replay)
  set(target vespid-fuzz-${parser})
  add_executable(${target})
  target_link_libraries(${target} PRIVATE vespid_fuzz_reader)
  target_link_options(${target} PRIVATE -fsanitize=fuzzer)
endforeach()
