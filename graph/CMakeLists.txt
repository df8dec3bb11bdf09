vespid_layer(graph USES memory
  SOURCES graph.cpp sliding_window.cpp detail/staged_batch.cpp
  KERNELS detail/engine.cpp detail/expiry_queue.cpp detail/queries.cpp)
