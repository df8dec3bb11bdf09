#include <cmath>
#include <numeric>

#include <vespid/algorithms/incremental/pagerank.hpp>

#include "commands.hpp"
#include "support/kept_result.hpp"
#include "support/plain_graph.hpp"
#include "support/scores.hpp"
#include "support/settings.hpp"
#include "support/vertex_files.hpp"
#include "support/weights.hpp"

namespace vespid::app {
namespace {

std::vector<double> normalized(std::vector<double> values) {
  const double sum = std::accumulate(values.begin(), values.end(), 0.0);
  for (double& value : values) value = sum > 0 ? value / sum : 0;
  return values;
}

class pagerank_analysis final : public scoring_analysis {
 public:
  explicit pagerank_analysis(const arguments& given)
      : scoring_analysis(given),
        personalization_file_(given.text("personalization")),
        start_file_(given.text("start")) {
    given.refuse_together("iterations", "max-iterations");
    options_.damping = given.number("damping").value_or(options_.damping);
    if (options_.damping >= 1) given.refuse("damping", "a number below 1");
    options_.tolerance = given.number("tolerance").value_or(options_.tolerance);
    options_.iterations = iteration_count(given, "iterations");
    options_.max_iterations =
        iteration_count(given, "max-iterations").value_or(options_.max_iterations);
  }

  [[nodiscard]] std::string_view name() const override { return "pagerank"; }
  [[nodiscard]] bool uses_weights() const override { return true; }
  [[nodiscard]] std::string_view column_name() const override { return "rank"; }

  void check_input(const graph& /*g*/, const graph_data& data) override {
    if (personalization_file_)
      personalization_ = read_vertex_numbers(*personalization_file_, data.labels);
    if (start_file_) start_ = read_vertex_numbers(*start_file_, data.labels);
    options_.personalization = personalization_;
    options_.start = start_;
  }
  void prepare(const graph& /*g*/, const vertex_labels& labels) override { labels_ = &labels; }

  void run(const graph& g) override {
    naming_bad_weights(g, *labels_, "PageRank", [&] { result_ = home().pagerank(g, options_); });
  }

  void follow(const graph& g, const changes& made) override {
    if (options_.iterations) return run(g);
    naming_bad_weights(g, *labels_, "PageRank", [&] { result_.follow(g, made, options_); });
  }

  facts summarize(const graph& g, const vertex_labels& labels) override {
    facts all = convergence_facts(result_->iterations, result_->converged,
                                  options_.iterations ? "" : "--max-iterations allows more");
    all.push_back(best_of(g, result_->rank, labels));
    return all;
  }

  void fetch() override { fetch_scores(result_->rank); }

  void verify(const graph& g, const edge_list& edges) const override {
    const plain_graph arcs = arcs_of(edges);
    const std::vector<double> present = presence_in(g);
    const auto leaving = plain_product(arcs, present, false);
    const auto jump = normalized(personalization_.empty() ? present : personalization_);
    const auto iterate = [&](std::vector<double> rank) {
      double jumping = 1;
      for (vertex_id v = 0; v < rank.size(); ++v) {
        if (leaving[v] == 0) continue;
        jumping -= options_.damping * rank[v];
        rank[v] *= options_.damping / leaving[v];
      }
      rank = plain_product(arcs, rank, true);
      for (vertex_id v = 0; v < rank.size(); ++v) rank[v] += jumping * jump[v];
      return rank;
    };

    // Repaired ranks are no iterate of a fresh run, but must pass the test at which that stops.
    if (result_.is_incremental()) {
      const std::vector<double> next = iterate(scores());
      double change = 0;
      for (vertex_id v = 0; v < next.size(); ++v) change += std::abs(next[v] - scores()[v]);
      return confirm(!result_->converged || change <= (2 * options_.tolerance) + 1e-12, "ranks");
    }
    std::vector<double> rank = start_.empty() ? jump : normalized(start_);
    for (std::uint32_t i = 0; i < result_->iterations; ++i) rank = iterate(std::move(rank));
    confirm_close(scores(), rank, 1e-6 / (1 - options_.damping), "ranks");
  }

 private:
  std::optional<std::string> personalization_file_;
  std::optional<std::string> start_file_;
  std::vector<double> personalization_;
  std::vector<double> start_;
  pagerank_options options_;
  const vertex_labels* labels_ = nullptr;
  kept_result<incremental::pagerank> result_;
};

}  // namespace

std::unique_ptr<analysis> make_pagerank(const arguments& given) {
  return std::make_unique<pagerank_analysis>(given);
}

command pagerank_command() {
  const option_group own{
      "PageRank",
      {{"damping", "D", "The chance of following an edge (default: 0.85)"},
       {"tolerance", "T", "Stop once the ranks change by no more than T in all (default: 1e-6)"},
       {"max-iterations", "N", "Give up after N iterations (default: 1000)"},
       {"iterations", "N", "Run exactly N iterations"},
       {"personalization", "FILE", "Rows of a vertex and its odds of being jumped to"},
       {"start", "FILE", "Ranks to start from, as -o writes them"},
       top_option}};
  return {
      .name = "pagerank",
      .operands = {"FILE"},
      .summary = "Rank the vertices by PageRank",
      .description =
          "The share of its time that a random walk spends at each vertex. It follows edges in\n"
          "proportion to their weights. Prints the best vertices; -o writes every rank.\n",
      .examples =
          "  vespid pagerank links.txt --directed --top 20\n"
          "  vespid pagerank today.gr --start yesterday.csv -o today.csv\n",
      .groups = {own, reading_options(), result_options(), machine_options()},
      .run = [](const arguments& given) { analyse_file(given, make_pagerank(given)); }};
}

}  // namespace vespid::app
