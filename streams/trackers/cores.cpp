#include <vespid/algorithms/incremental/cores.hpp>
#include <vespid/streams/followed_result.hpp>

namespace vespid::trackers {
namespace {

class cores_tracker final : public tracker {
 public:
  explicit cores_tracker(const named_options& /*given*/) {}

  void update(const tracked_graph& g, const changes& made) override {
    found_.update(g, made, [&] { return core_numbers(g.backend.local()); });
  }

  facts summarize(const tracked_graph& /*g*/) override { return {{"max_core", found_->max_core}}; }

  [[nodiscard]] result_table result() const override {
    return {.columns = {{"core", "core", found_->core}},
            .details = {{"max_core", found_->max_core}}};
  }

  [[nodiscard]] std::optional<changed_table> changed() const override { return found_.changed(); }

 private:
  followed_result<incremental::cores> found_;
};

}  // namespace

tracker_kind cores() { return {.name = "cores", .make = make_tracker<cores_tracker>}; }

}  // namespace vespid::trackers
