option(VESPID_COMPRESSION "Read and write each of gzip, bzip2, xz and zstd if its library is found" ON)
option(VESPID_ARCHIVES "Read zip and tar archives if libarchive is found" ON)
option(VESPID_GRAPHML "Read GraphML if Expat is found" ON)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
set(libraries "")
set(packages "")
# Sets VESPID_WITH_<feature> if the option `wanted` is on and `package` is found.
macro(vespid_optional feature wanted package library)
  if(${wanted})
    find_package(${package} QUIET)
  endif()
  if(${wanted} AND TARGET ${library})
    set(VESPID_WITH_${feature} ON)
    set_target_properties(${library} PROPERTIES IMPORTED_GLOBAL ON)
    list(APPEND libraries ${library})
    list(APPEND packages ${package})
  else()
    set(VESPID_WITH_${feature} OFF)
    message(STATUS "Building without ${feature}, which needs ${wanted} and the package ${package}")
  endif()
  set(VESPID_WITH_${feature} ${VESPID_WITH_${feature}} PARENT_SCOPE)
endmacro()
vespid_optional(GZIP VESPID_COMPRESSION ZLIB ZLIB::ZLIB)
vespid_optional(BZIP2 VESPID_COMPRESSION BZip2 BZip2::BZip2)
vespid_optional(XZ VESPID_COMPRESSION LibLZMA LibLZMA::LibLZMA)
vespid_optional(ZSTD VESPID_COMPRESSION zstd zstd::zstd)
vespid_optional(ARCHIVES VESPID_ARCHIVES LibArchive LibArchive::LibArchive)
vespid_optional(GRAPHML VESPID_GRAPHML EXPAT EXPAT::EXPAT)
set(vespid_optional_packages ${packages} PARENT_SCOPE)

# Each of these readers has a stand-in, which says that the build lacks it.
if(VESPID_WITH_ARCHIVES)
  set(optional_sources detail/io/archive.cpp)
else()
  set(optional_sources detail/io/no_archive.cpp)
endif()
if(VESPID_WITH_GRAPHML)
  list(APPEND optional_sources detail/formats/graphml.cpp)
else()
  list(APPEND optional_sources detail/formats/no_graphml.cpp)
endif()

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
          detail/io/byte_source.cpp detail/io/compression.cpp
          detail/io/foreign_formats.cpp detail/io/member_choice.cpp
          detail/labels/label_interner.cpp detail/labels/label_order.cpp
          detail/text/parse_in_parallel.cpp detail/text/row.cpp detail/text/text_file.cpp
          detail/text/values.cpp
  KERNELS generate_kernel.cpp
  LIBRARIES ${libraries})
