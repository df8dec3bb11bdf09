#include <vespid/algorithms/incremental/pagerank.hpp>
#include <vespid/parallel/compose.hpp>
#include <vespid/streams/followed_result.hpp>

namespace vespid::trackers {
namespace {

class pagerank_tracker final : public tracker {
 public:
  explicit pagerank_tracker(const named_options& given)
      : given_(given), listed_(given.whole_number("top").value_or(default_top)) {
    given.refuse_together("iterations", "max_iterations");
    options_.damping = given.number("damping").value_or(options_.damping);
    if (options_.damping >= 1) given.refuse("damping", "a number below 1");
    options_.tolerance = given.number("tolerance").value_or(options_.tolerance);
    options_.iterations = given.count("iterations");
    options_.max_iterations = given.count("max_iterations").value_or(options_.max_iterations);
    options_.use_weights = given.flag("use_weights").value_or(true);
    options_.half_life = given.duration("half_life");
    options_.report_above = given.number("report_above").value_or(options_.report_above);
  }

  // A vertex that comes later has no personalization, and no rank to start from.
  void prepare(const tracked_graph& g) override {
    if (found_.live() != nullptr) return;
    options_.personalization = personalization_ = given_.for_vertices("personalization", g.labels);
    options_.start = start_ = given_.for_vertices("start", g.labels);
  }

  void update(const tracked_graph& g, const changes& made) override {
    found_.update(g, made, [&] { return g.backend.pagerank(options_); }, options_, saved_);
    saved_ = {};
  }

  facts summarize(const tracked_graph& g) override {
    const incremental::pagerank* const live = found_.live();
    const std::uint32_t iterations = live != nullptr ? live->iterations() : found_->iterations;
    const bool converged = live != nullptr ? live->converged() : found_->converged;
    if (!converged && !options_.iterations) {
      notify(compose("it did not converge in {} iterations; {} allows more", iterations,
                     option("max_iterations")));
    }
    return {{"iterations", iterations},
            {"converged", converged},
            live != nullptr ? top_vertices(g.labels, live->leaders(listed_), listed_)
                            : top_vertices(g, found_->rank, listed_)};
  }

  [[nodiscard]] result_table result() const override {
    return {.columns = {{"rank", "rank", found_->rank}},
            .details = {{"iterations", found_->iterations},
                        {"converged", found_->converged},
                        {"repaired", found_.live() != nullptr && !options_.iterations}}};
  }

  [[nodiscard]] std::optional<changed_table> changed() const override { return found_.changed(); }

  void save(replay_notes& notes) const override {
    if (const auto* live = found_.live()) notes["pagerank"] = live->save().bytes;
  }
  void restore(const replay_notes& notes) override { saved_ = state_in(notes, "pagerank"); }

 private:
  named_options given_;
  std::uint64_t listed_;
  std::vector<double> personalization_;
  std::vector<double> start_;
  pagerank_options options_;
  saved_state saved_;
  followed_result<incremental::pagerank> found_;
};

}  // namespace

tracker_kind pagerank() {
  return {
      .name = "pagerank",
      .options = {{"damping", "D", "The chance of following an edge", pagerank_options().damping},
                  {"tolerance", "T", "Stop once the ranks change by no more than T in all",
                   pagerank_options().tolerance},
                  {"max_iterations", "N", "Give up after N iterations",
                   pagerank_options().max_iterations},
                  {"iterations", "N", "Run exactly N iterations"},
                  {"half_life", "T", "Halve an edge's weight for each T of its age, such as 7d"},
                  {"report_above", "S", "For --changes: the share by which a rank must move",
                   pagerank_options().report_above},
                  top_option,
                  {.name = "use_weights"},
                  {.name = "personalization"},
                  {.name = "start"}},
      .weights = weight_meaning::strengths,
      .needs_local_graph = false,
      .make = make_tracker<pagerank_tracker>};
}

}  // namespace vespid::trackers
