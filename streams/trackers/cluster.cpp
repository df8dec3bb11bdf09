#include <vespid/algorithms/incremental/communities.hpp>
#include <vespid/parallel/compose.hpp>
#include <vespid/streams/followed_result.hpp>

namespace vespid::trackers {

std::unique_ptr<tracker> make_spectral(const named_options& given);

namespace {

class leiden_tracker final : public tracker {
 public:
  explicit leiden_tracker(const named_options& given) {
    given.refuse_together("iterations", "max_iterations");
    options_.resolution = given.number("resolution").value_or(options_.resolution);
    options_.seed = given.whole_number("seed").value_or(options_.seed);
    options_.max_iterations = given.count(given.has("iterations") ? "iterations" : "max_iterations")
                                  .value_or(options_.max_iterations);
    options_.use_weights = given.flag("use_weights").value_or(true);
  }

  void update(const tracked_graph& g, const changes& made) override {
    const auto compute = [&] { return leiden(g.backend.local(), options_); };
    earlier_.empty() ? found_.update(g, made, compute, options_, saved_)
                     : found_.update(g, made, compute, options_, earlier_);
    saved_ = {};
  }

  facts summarize(const tracked_graph& /*g*/) override {
    return {{"communities", found_->count}, {"modularity", found_->modularity}};
  }

  [[nodiscard]] result_table result() const override {
    return {.columns = {{"community", "community", found_->community}},
            .details = {{"count", found_->count},
                        {"modularity", found_->modularity},
                        {"iterations", found_->iterations},
                        {"repaired", found_.live() != nullptr}}};
  }

  [[nodiscard]] std::optional<changed_table> changed() const override { return found_.changed(); }

  void save(replay_notes& notes) const override {
    if (const auto* live = found_.live()) notes["cluster"] = live->save().bytes;
  }

  // A checkpoint of version 1 has only the ids.
  void restore(const replay_notes& notes) override {
    saved_ = state_in(notes, "cluster");
    const std::string ids = saved_.bytes.empty() ? state_in(notes, "communities").bytes : "";
    earlier_.resize(ids.size() / sizeof(vertex_id));
    ids.copy(reinterpret_cast<char*>(earlier_.data()), earlier_.size() * sizeof(vertex_id));
  }

 private:
  leiden_options options_;
  saved_state saved_;
  std::vector<vertex_id> earlier_;
  followed_result<incremental::communities> found_;
};

std::unique_ptr<tracker> make_by_method(const named_options& given) {
  const std::string method = given.text("method").value_or("leiden");
  if (method == "spectral") return make_spectral(given);
  if (method != "leiden") given.refuse("method", "leiden or spectral");
  if (given.has("clusters")) {
    throw bad_option(compose("{} needs {}", option("clusters"), option("method", "spectral")));
  }
  return make_tracker<leiden_tracker>(given);
}

}  // namespace

tracker_kind cluster() {
  return {.name = "cluster",
          .options = {{"method", "NAME", "leiden (the default) or spectral"},
                      {"clusters", "K", "For the spectral method: how many communities"},
                      {"resolution", "R", "Higher gives smaller communities",
                       leiden_options().resolution},
                      {"iterations", "N", "Stop after N iterations (default: when it is stable)"},
                      {"seed", "N", "For random choices; one seed gives one result"},
                      {.name = "max_iterations"},
                      {.name = "use_weights"}},
          .weights = weight_meaning::strengths,
          .make = make_by_method};
}

}  // namespace vespid::trackers
