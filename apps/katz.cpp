#include <algorithm>
#include <cmath>

#include <vespid/algorithms/katz.hpp>

#include "commands.hpp"
#include "support/plain_graph.hpp"
#include "support/scores.hpp"
#include "support/settings.hpp"
#include "support/weights.hpp"

namespace vespid::app {
namespace {

class katz_analysis final : public scoring_analysis {
 public:
  explicit katz_analysis(const arguments& given) : scoring_analysis(given) {
    options_.alpha = given.number("alpha");
    options_.tolerance = given.number("tolerance").value_or(options_.tolerance);
    options_.max_iterations =
        iteration_count(given, "max-iterations").value_or(options_.max_iterations);
  }

  [[nodiscard]] std::string_view name() const override { return "katz"; }
  [[nodiscard]] std::string_view column_name() const override { return "katz"; }
  void prepare(const graph& /*g*/, const vertex_labels& labels) override { labels_ = &labels; }

  void run(const graph& g) override {
    naming_bad_weights(g, *labels_, "Katz centrality", [&] { result_ = katz(g, options_); });
  }

  facts summarize(const graph& g, const vertex_labels& labels) override {
    facts all = convergence_facts(result_.iterations, result_.converged,
                                  "lower --alpha, or raise --max-iterations");
    append(all, {{"alpha", result_.alpha}, keep_scores(g, result_.centrality, labels)});
    return all;
  }

  void verify(const graph& g, const edge_list& edges) const override {
    const plain_graph arcs = arcs_of(edges);
    const std::vector<double> present = presence_in(g);
    const auto step = [&](std::span<const double> from) {
      std::vector<double> next = plain_product(arcs, from, true);
      for (vertex_id v = 0; v < next.size(); ++v) next[v] = result_.alpha * next[v] + present[v];
      return next;
    };
    // The values either solve the equation, or are the sum of the walks that were counted.
    const auto is_settled = [&](double value, double next) {
      return std::abs(next - value) <= (options_.tolerance + 1e-12) * value;
    };
    if (result_.converged && std::ranges::equal(scores(), step(scores()), is_settled)) return;
    std::vector<double> x = present;
    for (std::uint32_t i = 0; i < result_.iterations; ++i) x = step(x);
    confirm_close(scores(), x, 1e-9, "centralities");
  }

 private:
  katz_options options_;
  const vertex_labels* labels_ = nullptr;
  katz_result result_;
};

}  // namespace

command katz_command() {
  const option_group own{
      "Katz",
      {{"alpha", "A",
        "Default: 1 / (1 + the greatest weight that enters a vertex), or less if need be"},
       {"tolerance", "T", "Stop once the sum grows by no more than this part (default: 1e-9)"},
       {"max-iterations", "N", "Give up after N iterations (default: 1000)"},
       top_option}};
  return {.name = "katz",
          .operands = {"FILE"},
          .summary = "Rank the vertices by the walks that end at them",
          .description =
              "Katz centrality: a walk of k edges counts alpha^k times the product of its weights. "
              "Prints\n"
              "the best vertices; -o writes every value.\n",
          .examples = "  vespid katz citations.txt --directed --alpha 0.01\n",
          .groups = {own, reading_options(), result_options(), machine_options()},
          .run = [](const arguments& given) {
            analyse_file(given, std::make_unique<katz_analysis>(given));
          }};
}

}  // namespace vespid::app
