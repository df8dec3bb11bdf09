#include <set>

#include <vespid/algorithms/cores.hpp>

#include "commands.hpp"
#include "support/plain_graph.hpp"
#include "support/settings.hpp"

namespace vespid::app {
namespace {

class cores_analysis final : public analysis {
 public:
  [[nodiscard]] std::string_view name() const override { return "cores"; }

  void run(const graph& g) override { result_ = core_numbers(g); }

  facts summarize(const graph& /*g*/, const vertex_labels& /*labels*/) override {
    return {{"max_core", result_.max_core}};
  }

  void fetch() override { core_ = result_.core.to_host(); }

  /// Removes a vertex of least degree, again and again.
  void verify(const graph& /*g*/, const edge_list& edges) const override {
    const auto lists = neighbors_of(arcs_of(edges));
    std::vector<std::size_t> degree(lists.size());
    std::set<std::pair<std::size_t, vertex_id>> left;
    for (vertex_id v = 0; v < lists.size(); ++v) left.emplace(degree[v] = lists[v].size(), v);
    std::size_t k = 0;
    while (!left.empty()) {
      const vertex_id u = left.extract(left.begin()).value().second;
      k = std::max(k, degree[u]);
      confirm(core_[u] == k, "core numbers");
      for (const vertex_id v : lists[u]) {
        if (left.erase({degree[v], v}) > 0) left.emplace(--degree[v], v);
      }
    }
    confirm(result_.max_core == k, "core numbers");
  }

  [[nodiscard]] std::string_view column_name() const override { return "core"; }
  [[nodiscard]] std::string cell(vertex_id v, const vertex_labels& /*labels*/) const override {
    return std::to_string(core_[v]);
  }

 private:
  cores_result result_;
  std::vector<std::uint32_t> core_;
};

}  // namespace

std::unique_ptr<analysis> make_cores(const arguments& /*given*/) {
  return std::make_unique<cores_analysis>();
}

command cores_command() {
  return {
      .name = "cores",
      .operands = {"FILE"},
      .summary = "Find how deep in the graph each vertex lies",
      .description =
          "Core numbers, with loops and directions ignored. The k-core is the largest part in "
          "which\n"
          "every vertex has k neighbours. -o writes the greatest k whose core holds each vertex.\n",
      .examples = "  vespid cores social.graph -o cores.csv\n",
      .groups = {reading_options(), result_options(), machine_options()},
      .run = [](const arguments& given) { analyse_file(given, make_cores(given)); }};
}

}  // namespace vespid::app
