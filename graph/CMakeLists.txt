vespid_layer(graph USES memory
  SOURCES column.cpp graph.cpp sliding_window.cpp time.cpp vertex_column.cpp
    detail/building.cpp detail/columns.cpp detail/staged_batch.cpp detail/value_filter.cpp
    events/event_graph.cpp events/detail/clock.cpp events/detail/selection.cpp events/detail/store.cpp
    ids/id_map.cpp ids/detail/staged_ids.cpp ids/detail/store.cpp
  KERNELS detail/engine.cpp detail/queries.cpp detail/row_checks.cpp
    events/detail/append.cpp events/detail/history.cpp events/detail/indexing.cpp
    events/detail/log.cpp events/detail/pairs.cpp events/detail/presence.cpp
    ids/detail/kernels.cpp)
