#include "graph_model.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <optional>

namespace vespid::test {
namespace {

using edge = graph_model::edge;

std::vector<edge> zip(const device_array<vertex_id>& sources,
                      const device_array<vertex_id>& targets) {
  const auto from = sources.to_host();
  const auto to = targets.to_host();
  std::vector<edge> edges(from.size());
  for (std::size_t i = 0; i < from.size(); ++i) edges[i] = {from[i], to[i]};
  return edges;
}

std::vector<graph_model::values> values_of(const graph& g, const weight_array& weights) {
  std::vector<graph_model::values> all(g.num_arcs());
  const auto fill = [&](auto member, const auto& array) {
    const auto column = array.to_host();
    for (std::size_t i = 0; i < all.size(); ++i) all[i].*member = column[i];
  };
  using values = graph_model::values;
  if (const auto* floats = std::get_if<device_array<float>>(&weights))
    fill(&values::weight, *floats);
  if (const auto* wide = std::get_if<device_array<double>>(&weights)) fill(&values::weight, *wide);
  if (!g.columns().empty()) {
    fill(&values::tag, g.column<std::uint32_t>("tag"));
    const auto times = g.column<std::array<std::byte, 8>>("time").to_host();
    for (std::size_t i = 0; i < all.size(); ++i)
      all[i].time = std::bit_cast<std::uint64_t>(times[i]);
  }
  return all;
}

}  // namespace

edge_batch updates::batch() const {
  edge_batch view{.sources = sources,
                  .targets = targets,
                  .kinds = kinds,
                  .duplicates = duplicates,
                  .drop_loops = drop_loops};
  if (!weights.empty()) view.weights = weights;
  if (!tags.empty()) view.columns.emplace_back("tag", tags);
  if (!times.empty()) view.columns.emplace_back("time", times);
  return view;
}

void graph_model::insert(const updates& batch, std::size_t i, edge key) {
  const bool has_weight = !batch.weights.empty() && options_.weights != weight_type::none;
  const double weight = has_weight ? rounded(batch.weights[i]) : 1;
  const auto [place, is_new] = edges_.try_emplace(key);
  values& own = place->second;
  if (!is_new && batch.duplicates == on_duplicate::keep) return;
  if (!is_new && batch.duplicates == on_duplicate::least && !(has_weight && weight < own.weight)) {
    return;
  }
  const bool adds = !is_new && batch.duplicates == on_duplicate::sum;
  if (adds && options_.weights != weight_type::none) {
    own.weight += weight;
  } else if (has_weight) {
    own.weight = weight;
  }
  if (!batch.tags.empty()) own.tag = batch.tags[i];
  if (!batch.times.empty()) own.time = batch.times[i];
}

graph_model::difference graph_model::apply(const updates& batch) {
  std::map<edge, std::optional<values>> before;
  for (std::size_t i = 0; i < batch.sources.size(); ++i) {
    edge key{batch.sources[i], batch.targets[i]};
    if (!directed() && key.first > key.second) std::swap(key.first, key.second);
    const auto found = edges_.find(key);
    before.try_emplace(key, found == edges_.end() ? std::nullopt : std::optional(found->second));
    if (!batch.kinds.empty() && batch.kinds[i] == update_kind::erase) {
      edges_.erase(key);
      continue;
    }
    id_bound_ = std::max({id_bound_, key.first + 1, key.second + 1});
    erased_.erase(key.first);
    erased_.erase(key.second);
    if (key.first != key.second || !batch.drop_loops) insert(batch, i, key);
  }

  difference net;
  for (const auto& [key, old] : before) {
    const auto now = edges_.find(key);
    if (now != edges_.end()) now->second.weight = rounded(now->second.weight);
    if (!old && now != edges_.end()) net.inserted.push_back(key);
    if (old && now == edges_.end()) net.erased.push_back(key);
    if (old && now != edges_.end() && now->second != *old) net.changed.push_back(key);
  }
  return net;
}

graph_model::difference graph_model::erase_vertices(const std::vector<vertex_id>& vertices) {
  erased_.insert(vertices.begin(), vertices.end());
  difference net;
  for (const auto& [key, own] : edges_) {
    if (erased_.contains(key.first) || erased_.contains(key.second)) net.erased.push_back(key);
  }
  for (const edge& key : net.erased) edges_.erase(key);
  return net;
}

void graph_model::expect_equal(const graph& g) const {
  ASSERT_NO_THROW(g.validate());
  ASSERT_EQ(g.id_bound(), id_bound_);
  ASSERT_EQ(g.num_vertices(), id_bound_ - erased_.size());
  ASSERT_EQ(g.num_edges(), edges_.size());
  for (const vertex_id v : erased_) ASSERT_FALSE(g.has_vertex(v));

  // validate() has shown that each arc of an undirected graph has its twin.
  const coo_arrays coo = g.to_coo();
  const auto arcs = zip(coo.sources, coo.targets);
  const auto arc_values = values_of(g, coo.weights);
  auto expected = edges_.begin();
  for (std::size_t i = 0; i < arcs.size(); ++i) {
    if (!directed() && arcs[i].first > arcs[i].second) continue;
    ASSERT_TRUE(expected != edges_.end());
    if (arcs[i] != expected->first || arc_values[i] != expected->second) {
      FAIL() << "at arc " << i << ", " << arcs[i].first << " to " << arcs[i].second;
    }
    ++expected;
  }
  ASSERT_TRUE(expected == edges_.end());
}

void expect_equal(const changes& reported, const graph_model::difference& expected) {
  const auto listed = [](const edge_pairs& pairs) { return zip(pairs.sources, pairs.targets); };
  EXPECT_EQ(reported.inserted(), expected.inserted.size());
  EXPECT_EQ(reported.erased(), expected.erased.size());
  EXPECT_EQ(reported.changed(), expected.changed.size());
  EXPECT_TRUE(listed(reported.inserted_edges()) == expected.inserted);
  EXPECT_TRUE(listed(reported.erased_edges()) == expected.erased);
  EXPECT_TRUE(listed(reported.changed_edges()) == expected.changed);
}

}  // namespace vespid::test
