vespid_layer(graph USES memory
  SOURCES column.cpp graph.cpp sliding_window.cpp time.cpp
    detail/building.cpp detail/columns.cpp detail/staged_batch.cpp detail/window_clock.cpp
    ids/id_map.cpp ids/detail/staged_ids.cpp ids/detail/store.cpp
  KERNELS detail/engine.cpp detail/expiry_queue.cpp detail/queries.cpp detail/row_checks.cpp
    ids/detail/kernels.cpp)
