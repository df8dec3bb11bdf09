#include "sample_graphs.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include <vespid/parallel/error.hpp>

#include "graph_model.hpp"
#include "test_device.hpp"

namespace vespid::test {
namespace {

enum class shape : std::uint8_t { thin, dense, hubs };

struct recipe {
  shape kind;
  vertex_id vertices;
  vertex_id edges;
  graph_options options;
  bool updated;
};

updates draw_batch(const recipe& wanted, std::size_t count, std::mt19937& random) {
  const auto below = [&](vertex_id bound) { return static_cast<vertex_id>(random() % bound); };
  updates batch;
  for (std::size_t i = 0; i < count; ++i) {
    const vertex_id u = below(wanted.vertices);
    vertex_id v = below(wanted.vertices);
    if (wanted.kind == shape::thin) v = (u + wanted.vertices + below(9) - 4) % wanted.vertices;
    if (wanted.kind == shape::hubs) v = below(3) > 0 ? 7 + below(2) : v >> below(6);
    const bool turned = below(2) == 0;
    batch.sources.push_back(turned ? v : u);
    batch.targets.push_back(turned ? u : v);
    // Zeros and ties are common among the narrow weights, and rounding among the wide.
    const bool is_wide = wanted.options.weights == weight_type::float64;
    batch.weights.push_back(is_wide ? std::exp(below(1000) / 100.0 - 5) : below(5));
  }
  return batch;
}

sample_graph make_sample(recipe wanted, unsigned seed) {
  std::mt19937 random(seed);
  wanted.options.device = test_device();
  wanted.options.num_vertices = wanted.vertices;
  sample_graph sample{"sample " + std::to_string(seed), graph(wanted.options)};
  graph_model model(wanted.options);
  const std::size_t batches = wanted.updated ? 8 : 1;
  updates last;
  for (std::size_t round = 0; round < batches; ++round) {
    updates batch = draw_batch(wanted, wanted.edges / batches, random);
    for (std::size_t i = 0; i < batch.sources.size(); ++i) {
      const bool erases = round > 0 && i % 8 == 0;
      batch.kinds.push_back(erases ? update_kind::erase : update_kind::insert);
      if (erases) batch.sources[i] = last.sources[i + 1];
      if (erases) batch.targets[i] = last.targets[i + 1];
    }
    sample.g.apply(batch.batch());
    model.apply(batch);
    last = std::move(batch);
  }

  std::vector<vertex_id> erased;
  for (vertex_id v = 0; v < wanted.vertices; ++v) {
    (wanted.updated && v % 20 == 0 ? erased : sample.vertices).push_back(v);
  }
  sample.g.erase_vertices(erased);
  model.erase_vertices(erased);
  sample.arcs.resize(wanted.vertices);
  for (const auto& [ends, values] : model.edges()) {
    sample.arcs[ends.first][ends.second] = values.weight;
    if (!sample.g.directed()) sample.arcs[ends.second][ends.first] = values.weight;
  }
  return sample;
}

std::vector<recipe> recipes() {
  using enum weight_type;
  const auto undirected = [](weight_type w) {
    return graph_options{.directed = false, .weights = w};
  };
  const auto directed = [](weight_type w) { return graph_options{.directed = true, .weights = w}; };
  const auto both_ways = [](weight_type w) {
    return graph_options{.directed = true, .in_edges = true, .weights = w};
  };
  // Enough for the hubs' lists to be cut into slices.
  const vertex_id many = test_device() == device::cpu() && !runs_slowly() ? 4000 : 1000;
  return {{shape::thin, 150, 300, undirected(float64), false},
          {shape::thin, 150, 500, directed(none), true},
          {shape::thin, 150, 400, both_ways(float32), false},
          {shape::dense, 50, 700, undirected(none), true},
          {shape::dense, 50, 500, directed(float64), false},
          {shape::hubs, many, 5 * many, undirected(float32), true},
          {shape::hubs, many, 6 * many, both_ways(none), false},
          {shape::thin, 3, 0, undirected(none), false},
          {shape::thin, 1, 0, directed(float32), true},
          {shape::thin, 0, 0, directed(none), false}};
}

}  // namespace

std::vector<std::set<vertex_id>> sample_graph::simple() const {
  std::vector<std::set<vertex_id>> lists(arcs.size());
  for (const vertex_id u : vertices) {
    for (const auto& [v, weight] : arcs[u]) {
      if (u == v) continue;
      lists[u].insert(v);
      lists[v].insert(u);
    }
  }
  return lists;
}

void for_each_sample(const std::function<void(const sample_graph&)>& check) {
  // Building takes longer than most checks. They are never destroyed, as CUDA may be gone by then.
  static const auto* const samples = [] {
    auto* const all = new std::vector<sample_graph>;
    for (const recipe& next : recipes()) all->push_back(make_sample(next, all->size()));
    return all;
  }();
  for (const sample_graph& sample : *samples) {
    SCOPED_TRACE(sample.name);
    check(sample);
  }
}

void expect_close(const device_array<double>& found, const std::vector<double>& expected,
                  double tolerance) {
  const std::vector<double> values = found.to_host();
  ASSERT_EQ(values.size(), expected.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i] == expected[i]) continue;
    ASSERT_TRUE(std::isfinite(expected[i])) << "at " << i;
    ASSERT_NEAR(values[i], expected[i], tolerance * std::abs(expected[i])) << "at " << i;
  }
}

void expect_refusal(const std::function<void()>& call, const std::string& words) {
  try {
    call();
    ADD_FAILURE() << "nothing was refused; expected: " << words;
  } catch (const invalid_input& refusal) {
    EXPECT_NE(std::string(refusal.what()).find(words), std::string::npos) << refusal.what();
  }
}

}  // namespace vespid::test
