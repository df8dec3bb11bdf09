#include <vespid/algorithms/incremental/shortest_paths.hpp>
#include <vespid/streams/detail/search_tracker.hpp>
#include <vespid/streams/detail/summaries.hpp>
#include <vespid/streams/followed_result.hpp>

namespace vespid::trackers {
namespace {

class sssp_tracker final : public detail::search_tracker {
 public:
  explicit sssp_tracker(const named_options& given)
      : search_tracker("sssp", given), options_{.parents = given.flag("parents").value_or(false)} {
    options_.direction = given.direction().value_or(options_.direction);
  }

  void update(const tracked_graph& g, const changes& made) override {
    if (const std::optional<vertex_id> from = source()) {
      const auto search = [&] {
        return g.backend.has_vertex(*from) ? g.backend.shortest_paths(*from, options_)
                                           : shortest_paths_result();
      };
      found_.update(g, made, search, *from, options_);
    } else {
      found_.set({});
    }
    note_update(g, found_.changed());
  }

  facts summarize(const tracked_graph& g) override {
    const auto reached = detail::sum_up(found_->distance.device(), [&](auto find) {
      return find.of_distances(found_->distance, cache());
    });
    return {source_fact(g.labels),
            {"reached", reached.vertices},
            {"max_distance", reached.farthest},
            {"sum_distance", reached.sum}};
  }

  [[nodiscard]] result_table result() const override {
    using enum result_column::meaning;
    result_table table{.columns = {{"distance", "distance", found_->distance, distance}},
                       .details = {source_detail()}};
    if (options_.parents) table.columns.push_back({"parent", "parent", found_->parent, vertex});
    return table;
  }

 private:
  shortest_paths_options options_;
  followed_result<incremental::shortest_paths> found_;
};

}  // namespace

tracker_kind sssp() {
  return {.name = "sssp",
          .options = {detail::source_option,
                      detail::direction_option,
                      {"parents", "", "Also write the vertex before each on its path"}},
          .weights = weight_meaning::lengths,
          .needs_local_graph = false,
          .make = make_tracker<sssp_tracker>};
}

}  // namespace vespid::trackers
