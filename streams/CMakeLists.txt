file(GLOB trackers CONFIGURE_DEPENDS trackers/*.cpp)
set(details batch_cutter batch_reader feed_records file_records id_numbering parsing_team read_ahead
            record_block replay_window resuming reused_positions search_tracker sort_by_time stream_window)
list(TRANSFORM details REPLACE ".+" "detail/\\0.cpp")

vespid_layer(streams USES datasets
  SOURCES facts.cpp graph_backend.cpp named_options.cpp random_updates.cpp replay.cpp
          result_table.cpp tracked_replay.cpp tracker.cpp update_reader.cpp ${trackers} ${details}
  KERNELS detail/summaries.cpp detail/time_sort.cpp)
