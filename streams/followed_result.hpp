// A tracker's result: an incremental object's where repairs are possible and pay, else a fresh one.
#pragma once

#include <optional>
#include <type_traits>
#include <utility>

#include <vespid/streams/tracker.hpp>

namespace vespid {

template <class Incremental>
class followed_result {
 public:
  using result = std::remove_cvref_t<decltype(std::declval<Incremental>().result())>;

  /// The first call makes the object from the graph as it is, and `arguments`. Where no object can
  /// follow the graph, each call takes what compute() returns.
  template <class Compute, class... Arguments>
  void update(const tracked_graph& g, const changes& made, Compute compute,
              const Arguments&... arguments) {
    if (!g.can_be_followed()) return set(compute());
    if (incremental_) return incremental_->update(made);
    incremental_.emplace(g.backend.local(), arguments...);
  }
  void set(result fresh) { fresh_ = std::move(fresh); }

  /// Null while the result is a fresh one.
  [[nodiscard]] const Incremental* live() const { return incremental_ ? &*incremental_ : nullptr; }
  const result* operator->() const { return incremental_ ? &incremental_->result() : &fresh_; }

  [[nodiscard]] std::optional<changed_table> changed() const {
    if (!incremental_) return std::nullopt;
    const auto& rows = incremental_->changed();
    changed_table table{rows.vertex, rows.old_value, rows.new_value};
    if constexpr (requires { incremental_->history(); }) {
      table.history = [object = live()] { return object->history(); };
    }
    return table;
  }

 private:
  result fresh_;
  std::optional<Incremental> incremental_;
};

/// The state that a tracker saved under this name. It is empty if there is none.
inline saved_state state_in(const replay_notes& notes, std::string_view name) {
  const auto found = notes.find(name);
  return {found == notes.end() ? "" : found->second};
}

}  // namespace vespid
