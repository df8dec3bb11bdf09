#include <vespid/algorithms/incremental/triangles.hpp>
#include <vespid/streams/followed_result.hpp>

namespace vespid::trackers {
namespace {

class triangles_tracker final : public tracker {
 public:
  explicit triangles_tracker(const named_options& /*given*/) {}

  void update(const tracked_graph& g, const changes& made) override {
    found_.update(g, made, [&] { return clustering_coefficients(g.backend.local()); });
  }

  facts summarize(const tracked_graph& /*g*/) override {
    return {{"triangles", found_->triangles},
            {"average_clustering", found_->average_coefficient},
            {"transitivity", found_->transitivity}};
  }

  [[nodiscard]] result_table result() const override {
    return {.columns = {{"triangles_at", "triangles", found_->triangles_at},
                        {"coefficient", "clustering", found_->coefficient}},
            .details = {{"triangles", found_->triangles},
                        {"average_coefficient", found_->average_coefficient},
                        {"transitivity", found_->transitivity}}};
  }

  [[nodiscard]] std::optional<changed_table> changed() const override { return found_.changed(); }

 private:
  followed_result<incremental::triangles> found_;
};

}  // namespace

tracker_kind triangles() { return {.name = "triangles", .make = make_tracker<triangles_tracker>}; }

}  // namespace vespid::trackers
