vespid_layer(algorithms USES graph
  SOURCES
    detail/bad_input.cpp detail/leiden/bad_input.cpp detail/mining/dense.cpp
    detail/incremental/follower.cpp detail/incremental/groups/history.cpp
    detail/mining/point_set.cpp detail/serial/serial.cpp
    mining/gaussian_mixture.cpp mining/kmeans.cpp mining/pca.cpp mining/spectral.cpp
    temporal/detail/features/plan.cpp
  KERNELS
    detail/checks.cpp detail/derived_graph.cpp detail/hubs_first.cpp detail/list_set.cpp
    detail/mining/normalized_adjacency.cpp detail/mining/table_passes.cpp
    incremental/bfs.cpp incremental/components.cpp incremental/shortest_paths.cpp
    betweenness.cpp bfs.cpp components.cpp cores.cpp katz.cpp label_propagation.cpp
    leiden.cpp modularity.cpp multiply.cpp pagerank.cpp shortest_paths.cpp strong_components.cpp
    random_walks.cpp sample_negatives.cpp sample_neighbors.cpp triangles.cpp truss.cpp
    arc_lists.cpp assortativity.cpp closeness.cpp copies.cpp degrees.cpp diameter.cpp eccentricity.cpp
    eigenvector.cpp hits.cpp neighbors.cpp parts.cpp path.cpp reciprocity.cpp similarity.cpp
    spanning_forest.cpp subgraph.cpp topological_order.cpp weighted_clustering.cpp
    detail/cutting.cpp detail/dependencies.cpp detail/edge_slots.cpp detail/many_searches.cpp
    detail/perron_vector.cpp detail/serial/host_copy.cpp detail/triangles/ranked_graph.cpp
    temporal/paths.cpp temporal/recent_events.cpp temporal/sample_events.cpp temporal/walks.cpp
    temporal/detail/time_limits.cpp
    temporal/features.cpp temporal/motifs.cpp temporal/detail/timelines.cpp
    temporal/detail/features/cycles.cpp temporal/detail/features/history.cpp
    temporal/detail/features/hubs.cpp temporal/detail/features/relays.cpp temporal/detail/features/sides.cpp
    detail/incremental/graph_copies.cpp detail/incremental/pagerank/faded_copy.cpp
    detail/incremental/groups/lasting_ids.cpp detail/incremental/groups/split_search.cpp
    incremental/communities.cpp incremental/cores.cpp incremental/pagerank.cpp
    incremental/triangles.cpp)

# Eigen is only headers, and one source includes them: users of the library do not need it.
find_package(Eigen3 3.3 REQUIRED NO_MODULE)
target_link_libraries(vespid_algorithms_host PRIVATE Eigen3::Eigen)
