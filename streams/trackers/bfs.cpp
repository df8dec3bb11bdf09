#include <vespid/algorithms/incremental/bfs.hpp>
#include <vespid/streams/detail/search_tracker.hpp>
#include <vespid/streams/detail/summaries.hpp>
#include <vespid/streams/followed_result.hpp>

namespace vespid::trackers {
namespace {

class bfs_tracker final : public detail::search_tracker {
 public:
  explicit bfs_tracker(const named_options& given)
      : search_tracker("bfs", given),
        options_{.parents = given.flag("parents").value_or(false),
                 .max_depth = static_cast<std::uint32_t>(
                     given.whole_number("max_depth", 0, unreached).value_or(unreached))} {
    options_.direction = given.direction().value_or(options_.direction);
  }

  void update(const tracked_graph& g, const changes& made) override {
    if (const std::optional<vertex_id> from = source()) {
      const auto search = [&] {
        return g.backend.has_vertex(*from) ? g.backend.bfs(*from, options_) : bfs_result();
      };
      found_.update(g, made, search, *from, options_);
    } else {
      found_.set({});
    }
    note_update(g, found_.changed());
  }

  facts summarize(const tracked_graph& g) override {
    const auto reached = detail::sum_up(
        found_->depth.device(), [&](auto find) { return find.of_depths(found_->depth, cache()); });
    return {source_fact(g.labels),
            {"reached", reached.vertices},
            {"max_depth", reached.farthest},
            {"sum_depth", reached.sum}};
  }

  [[nodiscard]] result_table result() const override {
    result_table table{.columns = {{"depth", "depth", found_->depth}},
                       .details = {source_detail()}};
    if (options_.parents) {
      table.columns.push_back({"parent", "parent", found_->parent, result_column::meaning::vertex});
    }
    return table;
  }

 private:
  bfs_options options_;
  followed_result<incremental::bfs> found_;
};

}  // namespace

tracker_kind bfs() {
  return {.name = "bfs",
          .options = {detail::source_option,
                      detail::direction_option,
                      {"max_depth", "N", "Go no further than N edges"},
                      {.name = "parents"}},
          .needs_local_graph = false,
          .make = make_tracker<bfs_tracker>};
}

}  // namespace vespid::trackers
