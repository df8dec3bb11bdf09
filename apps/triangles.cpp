#include <vespid/algorithms/incremental/triangles.hpp>

#include "commands.hpp"
#include "support/kept_result.hpp"
#include "support/plain_graph.hpp"
#include "support/scores.hpp"
#include "support/settings.hpp"

namespace vespid::app {
namespace {

class triangles_analysis final : public analysis {
 public:
  [[nodiscard]] std::string_view name() const override { return "triangles"; }

  void run(const graph& g) override { result_ = clustering_coefficients(g); }
  void follow(const graph& g, const changes& made) override { result_.follow(g, made); }

  facts summarize(const graph& /*g*/, const vertex_labels& /*labels*/) override {
    return {{"triangles", result_->triangles},
            {"average_clustering", result_->average_coefficient},
            {"transitivity", result_->transitivity}};
  }

  void fetch() override {
    triangles_ = result_->triangles_at.to_host();
    coefficient_ = result_->coefficient.to_host();
  }

  void verify(const graph& g, const edge_list& edges) const override {
    const plain_graph arcs = arcs_of(edges);
    const auto lists = neighbors_of(arcs);
    std::vector<vertex_id> marked_by(lists.size(), no_vertex);
    std::vector<double> coefficient(lists.size());
    std::uint64_t corners = 0;
    double paths = 0;
    double average = 0;
    for (vertex_id u = 0; u < lists.size(); ++u) {
      for (const vertex_id v : lists[u]) marked_by[v] = u;
      std::uint64_t joined = 0;
      std::uint64_t links = 0;
      for (const vertex_id v : lists[u]) {
        for (const vertex_id w : lists[v]) {
          if (marked_by[w] != u) continue;
          ++joined;
          if (!edges.directed || has_arc(arcs, v, w)) ++links;
        }
      }
      confirm(joined == 2 * triangles_[u], "triangles");
      const auto degree = static_cast<double>(lists[u].size());
      if (links > 0) coefficient[u] = static_cast<double>(links) / (degree * (degree - 1));
      if (links > 0) average += coefficient[u] / g.num_vertices();
      corners += triangles_[u];
      paths += degree * (degree - 1) / 2;
    }
    confirm(corners == 3 * result_->triangles, "triangles");
    confirm_close(coefficient_, coefficient, 1e-12, "clustering coefficients");
    confirm_close(std::vector{result_->average_coefficient, result_->transitivity},
                  std::vector{average, corners == 0 ? 0 : static_cast<double>(corners) / paths},
                  1e-8, "averages");
  }

  [[nodiscard]] std::string_view column_name() const override { return "triangles,clustering"; }
  [[nodiscard]] std::string_view real_column() const override { return "clustering"; }
  [[nodiscard]] std::string cell(vertex_id v, const vertex_labels& /*labels*/) const override {
    return std::to_string(triangles_[v]) + ',' + number_cell(coefficient_[v]);
  }

 private:
  kept_result<incremental::triangles> result_;
  std::vector<std::uint64_t> triangles_;
  std::vector<double> coefficient_;
};

}  // namespace

std::unique_ptr<analysis> make_triangles(const arguments& /*given*/) {
  return std::make_unique<triangles_analysis>();
}

command triangles_command() {
  return {
      .name = "triangles",
      .operands = {"FILE"},
      .summary = "Count triangles, and measure how clustered a graph is",
      .description =
          "Triangles, with loops and directions ignored. A vertex's clustering coefficient is the\n"
          "share of the possible edges among its neighbours that exist. -o writes both for each "
          "vertex.\n",
      .examples = "  vespid triangles friends.csv -o clustering.csv\n",
      .groups = {reading_options(), result_options(), machine_options()},
      .run = [](const arguments& given) { analyse_file(given, make_triangles(given)); }};
}

}  // namespace vespid::app
