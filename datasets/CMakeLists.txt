# Each optional library has a source that uses it, and one that says that the build lacks it.
set(optional_sources "")
set(libraries "")
macro(vespid_optional feature folder source)
  set(VESPID_WITH_${feature} ${VESPID_${feature}})
  foreach(library ${ARGN})
    if(NOT TARGET ${library})
      set(VESPID_WITH_${feature} OFF)
    endif()
  endforeach()
  if(VESPID_WITH_${feature})
    set_target_properties(${ARGN} PROPERTIES IMPORTED_GLOBAL ON)
    list(APPEND optional_sources detail/${folder}/${source}.cpp)
    list(APPEND libraries ${ARGN})
  else()
    message(STATUS "Building without VESPID_${feature}, which needs ${ARGN}")
    list(APPEND optional_sources detail/${folder}/no_${source}.cpp)
  endif()
  set(VESPID_WITH_${feature} ${VESPID_WITH_${feature}} PARENT_SCOPE)
endmacro()

option(VESPID_COMPRESSION "Read and write gzip, bzip2, xz and zstd if their libraries are found" ON)
option(VESPID_ARCHIVES "Read zip and tar archives if libarchive is found" ON)
option(VESPID_GRAPHML "Read GraphML if Expat is found" ON)
foreach(package ZLIB BZip2 LibLZMA LibArchive EXPAT)
  find_package(${package} QUIET)
endforeach()
find_package(zstd CONFIG QUIET)
vespid_optional(COMPRESSION io compression
  ZLIB::ZLIB BZip2::BZip2 LibLZMA::LibLZMA zstd::libzstd_shared)
vespid_optional(ARCHIVES io archive LibArchive::LibArchive)
vespid_optional(GRAPHML formats graphml EXPAT::EXPAT)

set(formats adjacency attribute_writers attributed_edges checkpoint detect dimacs edge_list format_rules gml
            graphalytics markup matrix_market metis named_vertices native pajek records sif updates)
list(TRANSFORM formats REPLACE ".+" "detail/formats/\\0.cpp")
set(tables attribute_dict column_names headings opening_comments record_parser role_finder
           table_head table_layout)
list(TRANSFORM tables REPLACE ".+" "detail/tables/\\0.cpp")

vespid_layer(datasets USES algorithms
  SOURCES file_format.cpp generate.cpp graph_data.cpp labels.cpp read_graph.cpp vertex_files.cpp
          read_table.cpp select_rows.cpp write_graph.cpp ${formats} ${tables} ${optional_sources}
          detail/edge_arrays.cpp detail/large_arrays.cpp detail/last_updates.cpp
          edge_column.cpp output_file.cpp read_options.cpp detail/merging.cpp
          detail/columns/cells.cpp detail/columns/column_builder.cpp detail/columns/times.cpp
          detail/text/dates.cpp detail/time_range.cpp event_data.cpp
          detail/io/byte_source.cpp detail/io/foreign_formats.cpp detail/io/member_choice.cpp
          detail/labels/label_interner.cpp detail/labels/label_order.cpp
          detail/text/parse_in_parallel.cpp detail/text/row.cpp detail/text/text_file.cpp
          detail/text/values.cpp
  KERNELS generate_kernel.cpp
  LIBRARIES ${libraries})
