option(VESPID_COMPRESSION "Read and write compressed files if Boost.Iostreams is found" ON)
if(VESPID_COMPRESSION)
  find_package(Boost QUIET COMPONENTS iostreams)
endif()
if(VESPID_COMPRESSION AND TARGET Boost::iostreams)
  set_target_properties(Boost::iostreams PROPERTIES IMPORTED_GLOBAL ON)
  set(compression detail/io/compression.cpp)
  set(libraries Boost::iostreams)
  set(VESPID_WITH_COMPRESSION ON PARENT_SCOPE)
else()
  message(STATUS "Building without Boost.Iostreams: compressed files will be refused")
  set(compression detail/io/no_compression.cpp)
  set(libraries "")
endif()

set(formats adjacency detect dimacs edge_list graphalytics matrix_market metis native records
            table_layout table_sample updates)
list(TRANSFORM formats REPLACE ".+" "detail/formats/\\0.cpp")

vespid_layer(datasets USES algorithms
  SOURCES file_format.cpp generate.cpp graph_data.cpp labels.cpp read_graph.cpp update_reader.cpp
          read_table.cpp write_graph.cpp ${formats} ${compression}
          detail/edge_arrays.cpp detail/large_arrays.cpp detail/last_updates.cpp
          detail/random_updates.cpp
          replay.cpp detail/streams/batch_cutter.cpp detail/streams/checkpoint.cpp
          detail/streams/read_ahead.cpp detail/streams/record_stream.cpp
          detail/io/byte_source.cpp detail/io/output_file.cpp
          detail/labels/label_interner.cpp detail/labels/label_order.cpp
          detail/text/parse_in_parallel.cpp detail/text/row.cpp detail/text/text_file.cpp
          detail/text/values.cpp
  KERNELS generate_kernel.cpp
  LIBRARIES ${libraries})
