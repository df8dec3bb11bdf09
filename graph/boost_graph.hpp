// Conversions to and from Boost.Graph. Nothing else in Vespid needs Boost's headers, so vespid.hpp
// does not include this file.
#pragma once

#include <algorithm>
#include <boost/graph/graph_traits.hpp>
#include <boost/graph/properties.hpp>
#include <boost/iterator/counting_iterator.hpp>
#include <boost/iterator/transform_iterator.hpp>
#include <boost/property_map/function_property_map.hpp>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include <vespid/graph/graph.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid {
namespace detail {

/// An edge, seen from one end. It equals the same undirected edge seen from the other.
struct boost_edge {
  vertex_id source = no_vertex;
  vertex_id target = no_vertex;
  std::size_t index = 0;

  friend bool operator==(const boost_edge& a, const boost_edge& b) { return a.index == b.index; }
  friend bool operator<(const boost_edge& a, const boost_edge& b) { return a.index < b.index; }
};

}  // namespace detail

/// A copy of a graph in host memory, on which Boost's algorithms run. It models IncidenceGraph,
/// AdjacencyGraph, VertexListGraph and EdgeListGraph, and has the properties vertex_index,
/// edge_index and edge_weight. Vertices keep their ids, so an erased one appears without edges.
///
/// `Direction` is boost::directed_tag or boost::undirected_tag.
template <class Direction>
class boost_graph {
  static constexpr bool is_directed = std::is_convertible_v<Direction, boost::directed_tag>;
  using edge = detail::boost_edge;

  struct target_of {
    vertex_id operator()(const edge& e) const { return e.target; }
  };
  struct index_of {
    std::size_t operator()(const edge& e) const { return e.index; }
  };
  struct weight_of {
    const double* weights = nullptr;
    double operator()(const edge& e) const { return weights[e.index]; }
  };

 public:
  using vertex_descriptor = vertex_id;
  using edge_descriptor = edge;
  using directed_category = Direction;
  using edge_parallel_category = boost::disallow_parallel_edge_tag;
  struct traversal_category : boost::incidence_graph_tag,
                              boost::adjacency_graph_tag,
                              boost::vertex_list_graph_tag,
                              boost::edge_list_graph_tag {};
  using vertices_size_type = vertex_id;
  using edges_size_type = std::size_t;
  using degree_size_type = std::size_t;
  using vertex_iterator = boost::counting_iterator<vertex_id>;
  using edge_iterator = const edge*;
  using out_edge_iterator = const edge*;
  using adjacency_iterator = boost::transform_iterator<target_of, const edge*>;
  using in_edge_iterator = void;

  /// Throws invalid_input if `g` is directed and `Direction` is not. If `g` is undirected and
  /// `Direction` is directed, each edge becomes two arcs.
  explicit boost_graph(const graph& g) {
    if (g.directed() && !is_directed) {
      throw invalid_input("the graph is directed, so its Boost graph needs boost::directed_tag");
    }
    const csr_arrays csr = g.to_csr();
    offsets_ = csr.offsets.to_host();
    const std::vector<vertex_id> targets = csr.targets.to_host();
    const std::vector<double> weights = weights_of(csr);
    // An undirected edge is numbered at its lesser end. The arcs from the greater ends are met in
    // the order of the lesser end's list.
    std::vector<std::size_t> next_twin(g.id_bound());
    arcs_.reserve(targets.size());
    for (vertex_id u = 0; u < g.id_bound(); ++u) {
      next_twin[u] = edges_.size();
      for (std::size_t i = offsets_[u]; i < offsets_[u + 1]; ++i) {
        const vertex_id v = targets[i];
        const bool is_twin = !is_directed && v < u;
        arcs_.push_back({u, v, is_twin ? next_twin[v]++ : edges_.size()});
        if (is_twin) continue;
        edges_.push_back(arcs_.back());
        weights_.push_back(weights[i]);
        if (v == u) ++next_twin[u];
      }
    }
  }

  static vertex_id null_vertex() { return no_vertex; }

  friend vertex_id num_vertices(const boost_graph& g) {
    return static_cast<vertex_id>(g.offsets_.size() - 1);
  }
  friend std::pair<vertex_iterator, vertex_iterator> vertices(const boost_graph& g) {
    return {vertex_iterator(0), vertex_iterator(num_vertices(g))};
  }
  friend std::size_t num_edges(const boost_graph& g) { return g.edges_.size(); }
  friend std::pair<edge_iterator, edge_iterator> edges(const boost_graph& g) {
    return {g.edges_.data(), g.edges_.data() + g.edges_.size()};
  }
  friend vertex_id source(const edge& e, const boost_graph& /*g*/) { return e.source; }
  friend vertex_id target(const edge& e, const boost_graph& /*g*/) { return e.target; }
  friend std::size_t out_degree(vertex_id v, const boost_graph& g) {
    return g.offsets_[v + 1] - g.offsets_[v];
  }
  friend std::pair<out_edge_iterator, out_edge_iterator> out_edges(vertex_id v,
                                                                   const boost_graph& g) {
    return {g.arcs_.data() + g.offsets_[v], g.arcs_.data() + g.offsets_[v + 1]};
  }
  friend std::pair<adjacency_iterator, adjacency_iterator> adjacent_vertices(vertex_id v,
                                                                             const boost_graph& g) {
    const auto [first, last] = out_edges(v, g);
    return {adjacency_iterator(first), adjacency_iterator(last)};
  }

  friend boost::typed_identity_property_map<vertex_id> get(boost::vertex_index_t /*property*/,
                                                           const boost_graph& /*g*/) {
    return {};
  }
  friend boost::function_property_map<index_of, edge, std::size_t> get(
      boost::edge_index_t /*property*/, const boost_graph& /*g*/) {
    return {index_of{}};
  }
  friend boost::function_property_map<weight_of, edge, double> get(
      boost::edge_weight_t /*property*/, const boost_graph& g) {
    return {weight_of{g.weights_.data()}};
  }
  template <class Property, class Key>
  friend auto get(Property property, const boost_graph& g, const Key& key) {
    return get(property, g)[key];
  }

 private:
  static std::vector<double> weights_of(const csr_arrays& csr) {
    if (const auto* wide = std::get_if<device_array<double>>(&csr.weights)) return wide->to_host();
    std::vector<double> weights(csr.targets.size(), 1);
    if (const auto* narrow = std::get_if<device_array<float>>(&csr.weights)) {
      std::ranges::copy(narrow->to_host(), weights.begin());
    }
    return weights;
  }

  std::vector<std::uint64_t> offsets_;
  std::vector<edge> arcs_;
  std::vector<edge> edges_;
  std::vector<double> weights_;  // Indexed by edge.
};

/// The edges of any Boost graph that lists its vertices and edges and has a vertex_index, from
/// which a graph can be built. Throws invalid_input if there are too many vertices for 32-bit ids.
template <class BoostGraph>
edge_list from_boost(const BoostGraph& g) {
  if (num_vertices(g) > std::size_t{no_vertex}) {
    throw invalid_input("the Boost graph has more vertices than 32-bit ids can number");
  }
  edge_list list{.num_vertices = static_cast<vertex_id>(num_vertices(g)),
                 .directed = boost::is_directed(g)};
  const auto index = get(boost::vertex_index, g);
  for (auto [next, last] = edges(g); next != last; ++next) {
    list.sources.push_back(static_cast<vertex_id>(get(index, source(*next, g))));
    list.targets.push_back(static_cast<vertex_id>(get(index, target(*next, g))));
  }
  return list;
}

/// As from_boost(g), with the weights in a property map. Weights stay float if they are, and else
/// become double.
template <class BoostGraph, class WeightMap>
edge_list from_boost(const BoostGraph& g, WeightMap weight) {
  using given = typename boost::property_traits<WeightMap>::value_type;
  using kept = std::conditional_t<std::is_same_v<given, float>, float, double>;
  edge_list list = from_boost(g);
  auto& weights = list.weights.emplace<std::vector<kept>>();
  for (auto [next, last] = edges(g); next != last; ++next) {
    weights.push_back(static_cast<kept>(get(weight, *next)));
  }
  return list;
}

}  // namespace vespid

template <class Direction, class Property>
  requires requires(const vespid::boost_graph<Direction>& g) { get(Property{}, g); }
struct boost::property_map<vespid::boost_graph<Direction>, Property> {
  using type = decltype(get(Property{}, std::declval<const vespid::boost_graph<Direction>&>()));
  using const_type = type;
};

template <class Direction, class Property>
struct boost::property_map<const vespid::boost_graph<Direction>, Property>
    : boost::property_map<vespid::boost_graph<Direction>, Property> {};
