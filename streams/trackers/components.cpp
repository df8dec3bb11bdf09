#include <vespid/algorithms/incremental/components.hpp>
#include <vespid/algorithms/strong_components.hpp>
#include <vespid/streams/detail/summaries.hpp>
#include <vespid/streams/followed_result.hpp>

namespace vespid::trackers {
namespace {

class components_tracker final : public tracker {
 public:
  explicit components_tracker(const named_options& given)
      : strong_(given.flag("strong").value_or(false)) {}

  void update(const tracked_graph& g, const changes& made) override {
    if (strong_) return found_.set(strong_components(g.backend.local()));
    found_.update(g, made, [&] { return g.backend.components(); }, saved_);
    saved_ = {};
  }

  facts summarize(const tracked_graph& /*g*/) override {
    if (const auto* live = found_.live()) {
      return {{"components", live->count()}, {"largest_component", live->largest()}};
    }
    const vertex_id largest = detail::sum_up(
        found_->label.device(), [&](auto find) { return find.largest_component(found_->label); });
    return {{"components", found_->count}, {"largest_component", largest}};
  }

  [[nodiscard]] result_table result() const override {
    return {.columns = {{"label", "component", found_->label, result_column::meaning::vertex}},
            .details = {{"count", found_->count}}};
  }

  [[nodiscard]] std::optional<changed_table> changed() const override { return found_.changed(); }

  void save(replay_notes& notes) const override {
    if (const auto* live = found_.live()) notes["components"] = live->save().bytes;
  }
  void restore(const replay_notes& notes) override { saved_ = state_in(notes, "components"); }

 private:
  bool strong_;
  saved_state saved_;
  followed_result<incremental::components> found_;
};

}  // namespace

tracker_kind components() {
  return {.name = "components",
          .options = {{"strong", "", "Follow directions: each vertex must reach every other"}},
          .needs_local_graph = false,
          .make = make_tracker<components_tracker>};
}

}  // namespace vespid::trackers
