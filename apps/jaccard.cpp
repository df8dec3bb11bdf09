#include <algorithm>

#include <vespid/algorithms/jaccard.hpp>

#include "commands.hpp"
#include "support/plain_graph.hpp"
#include "support/scores.hpp"
#include "support/settings.hpp"
#include "support/vertex_files.hpp"

namespace vespid::app {
namespace {

class jaccard_analysis final : public analysis {
 public:
  explicit jaccard_analysis(const arguments& given) : file_(given.text("pairs")) {}

  [[nodiscard]] std::string_view name() const override { return "jaccard"; }

  void check_input(const graph& g, const graph_data& data) override {
    pairs_ = file_ ? read_vertex_pairs(*file_, data.labels) : export_graph(g).edges;
  }

  void run(const graph& g) override { result_ = jaccard(g, pairs_.sources, pairs_.targets); }

  facts summarize(const graph& /*g*/, const vertex_labels& /*labels*/) override {
    similarity_ = result_.to_host();
    double mean = 0;
    double greatest = 0;
    for (const double value : similarity_) {
      mean += value / static_cast<double>(similarity_.size());
      greatest = std::max(greatest, value);
    }
    return {{"pairs", std::uint64_t{similarity_.size()}},
            {"average_similarity", mean},
            {"max_similarity", greatest}};
  }

  void verify(const graph& /*g*/, const edge_list& edges) const override {
    const plain_graph arcs = arcs_of(edges);
    for (std::size_t i = 0; i < similarity_.size(); ++i) {
      const auto& first = arcs[pairs_.sources[i]];
      const auto& second = arcs[pairs_.targets[i]];
      std::vector<plain_arc> either;
      std::ranges::set_union(first, second, std::back_inserter(either), {}, &plain_arc::target,
                             &plain_arc::target);
      const auto shared = static_cast<double>(first.size() + second.size() - either.size());
      confirm(similarity_[i] == (shared == 0 ? 0 : shared / static_cast<double>(either.size())),
              "similarities");
    }
  }

  [[nodiscard]] const edge_list* row_pairs() const override { return &pairs_; }
  [[nodiscard]] std::string_view column_name() const override { return "jaccard"; }
  [[nodiscard]] std::string_view real_column() const override { return "jaccard"; }
  [[nodiscard]] std::string cell(vertex_id row, const vertex_labels& /*labels*/) const override {
    return number_cell(similarity_[row]);
  }

 private:
  std::optional<std::string> file_;
  edge_list pairs_;
  device_array<double> result_;
  std::vector<double> similarity_;
};

}  // namespace

command jaccard_command() {
  const option_group own{
      "Jaccard", {{"pairs", "FILE", "Rows of two vertices (default: the ends of every edge)"}}};
  return {.name = "jaccard",
          .operands = {"FILE"},
          .summary = "Measure how alike the neighbours of pairs of vertices are",
          .description =
              "Jaccard similarity: the neighbours that two vertices share, over those that either "
              "has.\n"
              "-o writes a row a pair.\n",
          .examples = "  vespid jaccard friends.csv --pairs candidates.csv -o scores.csv\n",
          .groups = {own, reading_options(), result_options(), machine_options()},
          .run = [](const arguments& given) {
            analyse_file(given, std::make_unique<jaccard_analysis>(given));
          }};
}

}  // namespace vespid::app
