// The vertex that a search starts from: the one that --source names, else one of highest degree.
#pragma once

#include <optional>
#include <string>

#include "analysis.hpp"

namespace vespid::app {

inline constexpr option source_option{
    "source", "ID",
    "Where to start, in the file's own ids (default: the vertex of highest degree)"};

class source_choice {
 public:
  explicit source_choice(const arguments& given) : label_(given.text("source")) {}

  /// For a whole file. Throws invalid_input if the source that was named is not a vertex.
  void require_in(const graph& g, const vertex_labels& labels);
  /// For a graph that may yet grow. The source is chosen once.
  void look_in(const graph& g, const vertex_labels& labels);

  void notice_if_never_seen(std::string_view search) const;

  /// A resumed replay keeps its source, unless --source names another.
  void save(replay_notes& notes) const;
  void restore(const replay_notes& notes);

  /// Nothing until it exists.
  [[nodiscard]] std::optional<vertex_id> vertex() const { return vertex_; }
  [[nodiscard]] fact as_fact(const vertex_labels& labels) const;

 private:
  void choose(const graph& g, const vertex_labels& labels);

  std::optional<std::string> label_;
  std::optional<vertex_id> vertex_;
};

}  // namespace vespid::app
