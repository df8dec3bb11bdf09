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
    if (!g.keeps_changing || !g.backend.is_local()) return set(compute());
    if (incremental_) return incremental_->update(made);
    incremental_.emplace(g.backend.local(), arguments...);
  }
  void set(result fresh) { fresh_ = std::move(fresh); }

  [[nodiscard]] bool is_repaired() const { return incremental_.has_value(); }
  const result* operator->() const { return incremental_ ? &incremental_->result() : &fresh_; }

 private:
  result fresh_;
  std::optional<Incremental> incremental_;
};

}  // namespace vespid
