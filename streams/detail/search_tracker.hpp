// What the trackers of searches share: the vertex that they start from. That is the one which the
// option `source` names, or else one of highest degree. It is chosen once.
#pragma once

#include <optional>
#include <string>

#include <vespid/streams/detail/summaries.hpp>
#include <vespid/streams/tracker.hpp>

namespace vespid::detail {

inline constexpr option_spec source_option{
    "source", "ID",
    "Where to start, in the file's own ids (default: the vertex of highest degree)"};

inline constexpr option_spec direction_option{
    "direction", "WAY", "Go out along the arcs (the default), in against them, or both ways"};

class search_tracker : public tracker {
 public:
  search_tracker(std::string_view name, const named_options& options)
      : name_(name), label_(options.text("source")) {}

  /// Throws invalid_input if the source that was named is not a vertex, and never can be.
  void prepare(const tracked_graph& g) override;
  void finish() override;
  [[nodiscard]] std::optional<changed_table> changed() const override { return changed_; }

  /// A resumed replay keeps its source, unless the option names another.
  void save(replay_notes& notes) const override;
  void restore(const replay_notes& notes) override;

 protected:
  /// Nothing until it exists.
  [[nodiscard]] std::optional<vertex_id> source() const { return vertex_; }
  /// The fact `source`, with its label.
  [[nodiscard]] fact source_fact(const vertex_labels& labels) const;
  /// The detail `source`, with its position, or no_vertex.
  [[nodiscard]] fact source_detail() const { return {"source", vertex_.value_or(no_vertex)}; }

  /// Ends each update. `changed` is the incremental search's, if there is one.
  void note_update(const tracked_graph& g, std::optional<changed_table> changed);
  [[nodiscard]] summary_cache& cache() { return cache_; }

 private:
  std::string_view name_;
  std::optional<std::string> label_;
  std::optional<vertex_id> vertex_;
  bool has_appeared_ = false;
  bool was_saved_ = false;
  std::optional<changed_table> changed_;
  summary_cache cache_;
};

}  // namespace vespid::detail
