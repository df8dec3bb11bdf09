#include "graph_stream.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <memory>
#include <random>
#include <vector>

#include <vespid/config.hpp>
#include <vespid/streams/update_reader.hpp>

#include "corpus.hpp"
#include "graph_model.hpp"
#include "test_device.hpp"

namespace vespid::test {
namespace {

using shape = stream_recipe::shape;

class random_batches {
 public:
  explicit random_batches(const stream_recipe& recipe) : recipe_(recipe), random_(recipe.seed) {}

  void fill(graph& g) {
    updates batch;
    for (std::size_t i = 0; i < recipe_.edges; ++i) add_insertion(g.id_bound(), batch);
    g.apply(batch.batch());
  }

  std::optional<changes> operator()(graph& g) {
    if (++number_ > recipe_.batches) return std::nullopt;
    if (number_ % 11 == 0) g.add_vertices(2);
    if (number_ % 7 == 0) {
      const std::vector erased = {number_ % 14 == 0 ? 0 : below(g.id_bound()), below(g.id_bound())};
      return g.erase_vertices(erased);
    }
    const std::size_t usual = number_ % 19 == 0 ? 0 : 1 + below(recipe_.batch_size);
    return g.apply(draw_batch(g, number_ % 16 == 0 ? usual + (recipe_.edges / 3) : usual).batch());
  }

 private:
  vertex_id below(std::size_t bound) { return static_cast<vertex_id>(random_() % bound); }

  updates draw_batch(const graph& g, std::size_t count) {
    const coo_arrays present = g.to_coo();
    const auto sources = present.sources.to_host();
    const auto targets = present.targets.to_host();
    updates batch;
    for (std::size_t i = 0; i < count; ++i) {
      const vertex_id roll = below(10);
      if (roll < 5 || sources.empty()) {
        add_insertion(g.id_bound() + (number_ % 5 == 0 || g.id_bound() < 20 ? 10 : 0), batch);
      } else {
        const std::size_t arc = below(sources.size());
        add(sources[arc], targets[arc], roll < 9 ? update_kind::erase : update_kind::insert, batch);
      }
    }
    // Erased vertex 0 comes back: with an edge, or with one that the same batch erases.
    if (number_ % 14 == 3) add(0, 1 + below(3), update_kind::insert, batch);
    if (number_ % 28 == 17) add(0, batch.targets.back(), update_kind::erase, batch);
    return batch;
  }

  void add_insertion(vertex_id bound, updates& batch) {
    const vertex_id u = below(bound);
    vertex_id v = below(bound);
    if (recipe_.kind == shape::thin) v = (u + below(5)) % bound;
    if (recipe_.kind == shape::hubs) v = below(3) > 0 ? below(3) : v >> below(6);
    if (recipe_.kind == shape::groups && below(8) > 0) v = (u - (u % 20) + below(20)) % bound;
    const bool turned = below(recipe_.kind == shape::thin ? 5 : 2) == 0;
    add(turned ? v : u, turned ? u : v, update_kind::insert, batch);
  }

  void add(vertex_id source, vertex_id target, update_kind kind, updates& batch) {
    batch.sources.push_back(source);
    batch.targets.push_back(target);
    batch.kinds.push_back(kind);
    const bool is_wide = recipe_.options.weights == weight_type::float64;
    batch.weights.push_back(is_wide ? std::exp((below(1000) / 100.0) - 5) : below(5));
  }

  stream_recipe recipe_;
  std::mt19937 random_;
  std::size_t number_ = 0;
};

struct temporal_file {
  const char* name;
  read_options options;
  std::optional<double> window;  ///< In the file's own unit, which is seconds.
  bool in_edges = false;
};

graph_stream temporal_stream(const temporal_file& file) {
  // Unoptimised, or where kernels run slowly, there is time only for the first records.
#ifdef NDEBUG
  const std::uint64_t batches = runs_slowly() ? 8 : 100;
#else
  const std::uint64_t batches = 8;
#endif
  const auto reader =
      std::make_shared<update_reader>(corpus_folder() / file.name, file.options,
                                      batching_options{.size = 50, .window = file.window});
  return {.name = file.name,
          .g = graph(
              {.directed = reader->directed(), .in_edges = file.in_edges, .device = test_device()}),
          .advance =
              [=, labels = std::make_shared<vertex_labels>()](graph& g) -> std::optional<changes> {
            update_batch batch;
            if (!reader->read(batch, *labels) || batch.number > batches) return std::nullopt;
            return batch.apply_to(g);
          }};
}

void run(graph_stream stream, const std::function<void(graph_stream&)>& check) {
  SCOPED_TRACE(stream.name);
  check(stream);
}

}  // namespace

void graph_stream::play(const std::function<void(const changes&)>& check) {
  for (int number = 1; !testing::Test::HasFailure(); ++number) {
    SCOPED_TRACE("batch " + std::to_string(number));
    const std::optional<changes> made = advance(g);
    if (!made) return;
    check(*made);
  }
}

graph_stream random_stream(stream_recipe recipe) {
  recipe.options.device = test_device();
  recipe.options.num_vertices = recipe.vertices;
  recipe.options.weights = recipe.options.weights.value_or(weight_type::none);
  graph g(recipe.options);
  random_batches batches(recipe);
  batches.fill(g);
  return {.name = "stream " + std::to_string(recipe.seed), .g = std::move(g), .advance = batches};
}

void for_each_random_stream(const std::function<void(graph_stream&)>& check) {
  using enum weight_type;
  const auto undirected = [](weight_type w) {
    return graph_options{.directed = false, .weights = w};
  };
  const auto directed = [](weight_type w) { return graph_options{.directed = true, .weights = w}; };
  const auto both_ways = [](weight_type w) {
    return graph_options{.directed = true, .in_edges = true, .weights = w};
  };
  unsigned seed = 0;
  for (stream_recipe recipe : std::vector<stream_recipe>{
           {.kind = shape::thin, .vertices = 150, .edges = 450, .options = undirected(float64)},
           {.kind = shape::thin, .vertices = 150, .edges = 700, .options = both_ways(float32)},
           {.kind = shape::uniform, .vertices = 200, .edges = 240, .options = undirected(float32)},
           {.kind = shape::uniform, .vertices = 150, .edges = 400, .options = directed(float64)},
           {.kind = shape::groups, .vertices = 160, .edges = 800, .options = undirected(none)},
           {.kind = shape::groups, .vertices = 100, .edges = 300, .options = directed(none)},
           {.kind = shape::hubs, .vertices = 400, .edges = 1200, .options = undirected(float32)},
           {.kind = shape::hubs, .vertices = 400, .edges = 1500, .options = both_ways(none)},
           {.kind = shape::uniform, .vertices = 0, .edges = 0, .options = undirected(none)}}) {
    recipe.seed = ++seed;
    if (runs_slowly()) recipe.batches = 18;
    run(random_stream(recipe), check);
  }
}

void for_each_temporal_stream(const std::function<void(graph_stream&)>& check) {
  if (!VESPID_WITH_GZIP || !std::filesystem::exists(corpus_folder())) {
    GTEST_SKIP() << "the corpus is missing, or this build cannot read it";
  }
  using enum column_role;
  constexpr double hour = 3600;
  constexpr double day = 24 * hour;
  for (const temporal_file& file : std::vector<temporal_file>{
           {.name = "CollegeMsg.txt.gz",
            .options = {.columns = {source, target, time}},
            .window = 2 * day},
           {.name = "email-Eu-core-temporal.txt.gz",
            .options = {.directed = true, .columns = {source, target, time}},
            .window = day,
            .in_edges = true},
           {.name = "soc-sign-bitcoinotc.csv.gz",
            .options = {.directed = true, .columns = {source, target, skip, time}},
            .window = 30 * day},
           {.name = "Contacts_Hospital.csv.gz",
            .options = {.columns = {time, source, target}},
            .window = hour},
           {.name = "out.radoslaw_email.gz", .options = {.directed = false}, .window = day},
           {.name = "munmun_digg.undo.0.1.seq.gz", .options = {.format = file_format::updates}}}) {
    run(temporal_stream(file), check);
  }
}

}  // namespace vespid::test
