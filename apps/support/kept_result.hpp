// An analysis' result: that of a fresh run, or that of an incremental object in a replay.
#pragma once

#include <optional>
#include <type_traits>
#include <utility>

#include <vespid/graph/graph.hpp>

namespace vespid::app {

template <class Incremental>
class kept_result {
 public:
  using result = std::remove_cvref_t<decltype(std::declval<Incremental>().result())>;

  kept_result& operator=(result fresh) {
    fresh_ = std::move(fresh);
    return *this;
  }

  /// The first call makes the object from the graph as it is, and `arguments`.
  template <class... Arguments>
  void follow(const graph& g, const changes& made, const Arguments&... arguments) {
    if (incremental_) return incremental_->update(made);
    incremental_.emplace(g, arguments...);
  }

  [[nodiscard]] bool is_incremental() const { return incremental_.has_value(); }
  const result* operator->() const { return incremental_ ? &incremental_->result() : &fresh_; }

 private:
  result fresh_;
  std::optional<Incremental> incremental_;
};

}  // namespace vespid::app
