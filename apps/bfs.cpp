#include <vespid/algorithms/detail/summaries.hpp>
#include <vespid/algorithms/incremental/bfs.hpp>

#include "commands.hpp"
#include "support/kept_result.hpp"
#include "support/settings.hpp"
#include "support/source.hpp"
#include "support/verify.hpp"

namespace vespid::app {
namespace {

class bfs_analysis final : public analysis {
 public:
  explicit bfs_analysis(const arguments& given)
      : source_(given),
        max_depth_(static_cast<std::uint32_t>(
            given.whole_number("max-depth", 0, unreached).value_or(unreached))) {}

  [[nodiscard]] std::string_view name() const override { return "bfs"; }

  void check_input(const graph& g, const graph_data& data) override {
    source_.require_in(g, data.labels);
  }

  void prepare(const graph& g, const vertex_labels& labels) override { source_.look_in(g, labels); }

  void run(const graph& g) override {
    if (const auto source = source_.vertex()) {
      result_ = home().bfs(g, *source, {.max_depth = max_depth_});
    }
  }

  void follow(const graph& g, const changes& made) override {
    if (const auto source = source_.vertex()) {
      result_.follow(g, made, *source, bfs_options{.max_depth = max_depth_});
    }
  }

  facts summarize(const graph& g, const vertex_labels& labels) override {
    const auto reach = detail::sum_up(g, [&](auto find) { return find.of_depths(result_->depth); });
    return {source_.as_fact(labels),
            {"reached", reach.vertices},
            {"max_depth", reach.farthest},
            {"sum_depth", reach.sum}};
  }

  void fetch() override { depth_ = result_->depth.to_host(); }
  void notice_unused() const override { source_.notice_if_never_seen(name()); }
  void save(replay_notes& notes) const override { source_.save(notes); }
  void restore(const replay_notes& notes) override { source_.restore(notes); }

  void verify(const graph& /*g*/, const edge_list& edges) const override {
    if (const auto source = source_.vertex()) verify_depths(edges, *source, max_depth_, depth_);
  }
  [[nodiscard]] std::string_view column_name() const override { return "depth"; }
  [[nodiscard]] std::string cell(vertex_id v, const vertex_labels& /*labels*/) const override {
    return source_.vertex() && depth_[v] != unreached ? std::to_string(depth_[v]) : "";
  }

 private:
  source_choice source_;
  std::uint32_t max_depth_;
  kept_result<incremental::bfs> result_;
  std::vector<std::uint32_t> depth_;
};

}  // namespace

std::unique_ptr<analysis> make_bfs(const arguments& given) {
  return std::make_unique<bfs_analysis>(given);
}

option_group bfs_option_group() {
  return {"Search", {source_option, {"max-depth", "N", "Go no further than N edges"}}};
}

command bfs_command() {
  return {
      .name = "bfs",
      .operands = {"FILE"},
      .summary = "Find how many edges each vertex is from a source",
      .description =
          "Breadth-first search. Prints how many vertices the source reaches, and how far away\n"
          "they are. -o writes each vertex's depth, which is empty if no path leads to it.\n",
      .examples =
          "  vespid bfs roads.gr\n"
          "  vespid bfs friends.csv --source 'Ada Lovelace' --max-depth 2 -o near.csv\n",
      .groups = {bfs_option_group(), reading_options(), result_options(), machine_options()},
      .run = [](const arguments& given) { analyse_file(given, make_bfs(given)); }};
}

}  // namespace vespid::app
