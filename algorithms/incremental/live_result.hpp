// The interface that all incremental algorithms share.
//
//   incremental::components parts(g);
//   parts.update(g.insert_edges(sources, targets));
//   std::cout << parts.result().count;
#pragma once

#include <memory>
#include <utility>

#include <vespid/algorithms/detail/incremental/follower.hpp>

namespace vespid::incremental {

/// A result that is kept up with one graph, which must outlive it and must not be moved. An update
/// counts as reading the graph. A result that has been moved from may only be assigned to or
/// destroyed.
template <class Result, class Answer, class Follower = detail::result_follower<Result, Answer>>
class live_result {
 public:
  /// Takes the changes of each batch, in order, before the graph takes the next. An update also
  /// covers vertices that were added since the last one. Throws invalid_input, and does nothing, if
  /// `made` is another graph's or out of order.
  ///
  /// After any other exception there is no result until an update succeeds. Give the next update
  /// the graph's latest changes, whichever they are; it starts afresh.
  void update(const changes& made, stream work = {}) { follower_->update(made, work); }

  /// The result as of the last update. Its arrays may move at the next update. Throws error if the
  /// last update failed.
  [[nodiscard]] const Result& result() const {
    follower_->require_whole_result();
    return follower_->result;
  }

  /// The vertices whose answer the last update changed. At first, all that have an answer. The
  /// table lasts until the next update.
  [[nodiscard]] const changed_answers<Answer>& changed() const { return current().changed; }

  /// Whether result() was computed afresh, as it is at first and whenever a repair would cost more.
  [[nodiscard]] bool recomputed() const noexcept { return follower_->recomputed(); }

 protected:
  explicit live_result(std::unique_ptr<Follower> follower) : follower_(std::move(follower)) {}

  [[nodiscard]] const Follower& current() const {
    follower_->require_result();
    return *follower_;
  }

 private:
  std::unique_ptr<Follower> follower_;
};

}  // namespace vespid::incremental
