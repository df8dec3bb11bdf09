#include <vespid/algorithms/detail/summaries.hpp>
#include <vespid/algorithms/incremental/components.hpp>
#include <vespid/algorithms/strong_components.hpp>
#include <vespid/datasets/detail/text/row.hpp>

#include "commands.hpp"
#include "support/kept_result.hpp"
#include "support/settings.hpp"
#include "support/verify.hpp"

namespace vespid::app {
namespace {

class components_analysis final : public analysis {
 public:
  explicit components_analysis(const arguments& given) : strong_(given.has("strong")) {}

  [[nodiscard]] std::string_view name() const override { return "components"; }

  void run(const graph& g) override {
    result_ = strong_ ? strong_components(g) : home().components(g);
  }

  void follow(const graph& g, const changes& made) override {
    strong_ ? run(g) : result_.follow(g, made);
  }

  facts summarize(const graph& g, const vertex_labels& /*labels*/) override {
    const vertex_id largest =
        detail::sum_up(g, [&](auto find) { return find.largest_component(result_->label); });
    return {{"components", result_->count}, {"largest_component", largest}};
  }

  void fetch() override { root_ = result_->label.to_host(); }

  void verify(const graph& /*g*/, const edge_list& edges) const override {
    (strong_ ? verify_strong_components : verify_components)(edges, root_, result_->count);
  }
  [[nodiscard]] std::string_view column_name() const override { return "component"; }
  [[nodiscard]] std::string cell(vertex_id v, const vertex_labels& labels) const override {
    return root_[v] == no_vertex ? "" : detail::cell_for(labels[root_[v]]);
  }

 private:
  bool strong_;
  kept_result<incremental::components> result_;
  std::vector<vertex_id> root_;
};

}  // namespace

std::unique_ptr<analysis> make_components(const arguments& given) {
  return std::make_unique<components_analysis>(given);
}

command components_command() {
  return {
      .name = "components",
      .operands = {"FILE"},
      .summary = "Find the parts of a graph that hang together",
      .description =
          "Connected components; directions count only with --strong. Prints their number, and "
          "the\n"
          "size of the largest. -o writes each vertex's component, named after its first vertex.\n",
      .examples =
          "  vespid components web.mtx\n"
          "  zcat links.tsv.gz | vespid components - --json\n",
      .groups = {{"Components",
                  {{"strong", "", "Follow directions: each vertex must reach every other"}}},
                 reading_options(),
                 result_options(),
                 machine_options()},
      .run = [](const arguments& given) { analyse_file(given, make_components(given)); }};
}

}  // namespace vespid::app
