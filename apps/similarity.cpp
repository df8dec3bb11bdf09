// The commands that compare the neighbours of vertices.
#include <algorithm>
#include <cmath>
#include <numeric>

#include <vespid/algorithms/similarity.hpp>
#include <vespid/datasets/vertex_files.hpp>

#include "commands.hpp"
#include "support/analysis.hpp"
#include "support/settings.hpp"
#include "verify/plain_graph.hpp"

namespace vespid::app {
namespace {

constexpr option_spec measure_option{"measure", "NAME", "jaccard (the default), overlap or cosine"};

similarity_measure measure_from(const arguments& given) {
  const std::string name = given.text("measure").value_or("jaccard");
  if (name == "overlap") return similarity_measure::overlap;
  if (name == "cosine") return similarity_measure::cosine;
  if (name != "jaccard") given.refuse("measure", "jaccard, overlap or cosine");
  return similarity_measure::jaccard;
}

double plain_similarity(const std::vector<plain_arc>& first, const std::vector<plain_arc>& second,
                        similarity_measure measure) {
  std::vector<plain_arc> either;
  std::ranges::set_union(first, second, std::back_inserter(either), {}, &plain_arc::target,
                         &plain_arc::target);
  const auto one = static_cast<double>(first.size());
  const auto other = static_cast<double>(second.size());
  const double shared = one + other - static_cast<double>(either.size());
  if (shared == 0) return 0;
  if (measure == similarity_measure::overlap) return shared / std::min(one, other);
  if (measure == similarity_measure::cosine) return std::sqrt(shared * shared / (one * other));
  return shared / static_cast<double>(either.size());
}

void run_jaccard(const arguments& given, graph_backend& backend) {
  const similarity_measure measure = measure_from(given);
  const std::string heading = given.text("measure").value_or("jaccard");
  analysis job(given, backend);
  job.build();
  const std::optional<std::string> file = given.text("pairs");
  const edge_list pairs =
      file ? read_vertex_pairs(*file, job.labels()) : export_graph(job.graph()).edges;
  const std::vector<double> similarity =
      job.timed(
             "jaccard",
             [&] { return vespid::similarity(job.graph(), pairs.sources, pairs.targets, measure); })
          .to_host();
  double mean = 0;
  double greatest = 0;
  for (const double value : similarity) {
    mean += value / static_cast<double>(similarity.size());
    greatest = std::max(greatest, value);
  }
  const auto verify = [&](const edge_list& edges) {
    const plain_graph arcs = arcs_of(edges);
    for (std::size_t i = 0; i < similarity.size(); ++i) {
      confirm(similarity[i] ==
                  plain_similarity(arcs[pairs.sources[i]], arcs[pairs.targets[i]], measure),
              "similarities");
    }
  };
  job.report({{"pairs", std::uint64_t{similarity.size()}},
              {"average_similarity", mean},
              {"max_similarity", greatest}},
             {.columns = {{"similarity", heading, similarity}},
              .pairs = vertex_pairs{pairs.sources, pairs.targets}},
             verify);
}

/// Compares each of `vertices` with every other vertex.
void verify_likes(const plain_graph& arcs, std::vector<vertex_id> vertices,
                  const most_similar_options& options, vertex_pairs found,
                  const std::vector<double>& scores) {
  std::ranges::sort(vertices);
  vertices.erase(std::ranges::unique(vertices).begin(), vertices.end());
  std::size_t row = 0;
  for (const vertex_id u : vertices) {
    std::vector<std::pair<double, vertex_id>> likes;
    for (vertex_id v = 0; v < arcs.size(); ++v) {
      const double score = plain_similarity(arcs[u], arcs[v], options.measure);
      if (u != v && score > 0) likes.emplace_back(-score, v);
    }
    std::ranges::sort(likes);
    likes.resize(std::min<std::size_t>(likes.size(), options.k));
    for (const auto& [negated, v] : likes) {
      confirm(row < scores.size() && found.sources[row] == u && found.targets[row] == v &&
                  scores[row] == -negated,
              "similar vertices");
      ++row;
    }
  }
  confirm(row == scores.size(), "similar vertices");
}

void run_similar(const arguments& given, graph_backend& backend) {
  most_similar_options options{.measure = measure_from(given)};
  options.k = given.count("top").value_or(options.k);
  const std::string heading = given.text("measure").value_or("jaccard");
  require_csv_output(given);
  analysis job(given, backend);
  job.build();
  const auto chosen = vertices_named(given, "vertices", job.labels());
  if (chosen) options.vertices = *chosen;
  const auto found = job.timed("similar", [&] { return most_similar(job.graph(), options); });

  const std::vector<vertex_id> vertices = found.vertices.to_host();
  const std::vector<vertex_id> similar = found.similar.to_host();
  const std::vector<double> scores = found.similarity.to_host();
  facts summary{{"pairs", std::uint64_t{scores.size()}}};
  if (chosen) {
    fact_list listed;
    for (std::size_t i = 0; i < scores.size(); ++i) {
      listed.push_back({{"vertex", job.label(vertices[i])},
                        {"similar", job.label(similar[i])},
                        {"value", scores[i]}});
    }
    summary.emplace_back("top", listed);
  }
  const vertex_pairs pairs{vertices, similar};
  job.report(summary, {.columns = {{"similarity", heading, scores}}, .pairs = pairs},
             [&](const edge_list& edges) {
               std::vector<vertex_id> all(edges.num_vertices);
               std::iota(all.begin(), all.end(), 0);
               verify_likes(arcs_of(edges), chosen.value_or(all), options, pairs, scores);
             });
}

}  // namespace

command jaccard_command() {
  const option_group own{
      "Jaccard",
      {{"pairs", "FILE", "Rows of two vertices (default: the ends of every edge)"},
       measure_option}};
  return {.name = "jaccard",
          .operands = {"FILE"},
          .summary = "Measure how alike the neighbours of pairs of vertices are",
          .description =
              "Jaccard similarity: the neighbours that two vertices share, over those that either "
              "has.\n"
              "-o writes a row a pair.\n",
          .examples = "  vespid jaccard friends.csv --pairs candidates.csv -o scores.csv\n",
          .groups = {own, reading_options(), result_options(), machine_options()},
          .run = run_jaccard};
}

command similar_command() {
  const option_group own{"Similarity",
                         {{"vertices", "IDS", "Whose likes to find (default: every vertex's)"},
                          {"top", "N", "Find the N most similar to each", most_similar_options().k},
                          measure_option}};
  return {.name = "similar",
          .operands = {"FILE"},
          .summary = "Find the vertices whose neighbours are most alike",
          .description =
              "For each vertex, the others that share the most of its neighbours. Prints those of "
              "--vertices;\n"
              "-o writes a row for each that was found.\n",
          .examples =
              "  vespid similar friends.csv --vertices ann,bob --top 5\n"
              "  vespid similar baskets.csv --bipartite --measure cosine -o alike.csv\n",
          .groups = {own, reading_options(), result_options(), machine_options()},
          .run = run_similar};
}

}  // namespace vespid::app
