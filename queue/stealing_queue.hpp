// The Broker queue's stealing variant: several queues, of which each block (on the CPU, each
// thread) has one as its own. A block turns to the other queues only when its own is full or empty,
// so the counters are shared by fewer threads, but there is no order among all items.
#pragma once

#include <cstddef>
#include <cstdint>

#include <vespid/queue/detail/broker_storage.hpp>

namespace vespid {
inline namespace VESPID_BACKEND {

/// A handle with the calls of a broker_queue_ref. A call is refused only after every queue in turn
/// has refused it.
template <class T>
class stealing_queue_ref {
  using view = typename detail::broker_storage<T>::view;

 public:
  using value_type = T;

  stealing_queue_ref(view queues, std::uint32_t count) : queues_(queues), count_(count) {}

  [[nodiscard]] VESPID_HOST_DEVICE std::size_t capacity() const {
    return count_ * queues_.first_ring.shape.length();
  }

  [[nodiscard]] VESPID_DEVICE std::size_t size() const {
    std::size_t items = 0;
    for (std::uint32_t turn = 0; turn < count_; ++turn) items += at(turn).size();
    return items;
  }

  [[nodiscard]] VESPID_DEVICE bool enqueue(const T& item) const {
    return enqueue_if(detail::peers_at(queues_.first_ring.cells), true, item);
  }
  [[nodiscard]] VESPID_DEVICE bool dequeue(T& item) const {
    for (std::uint32_t turn = 0; turn < count_; ++turn) {
      if (at(turn).dequeue(item)) return true;
    }
    return false;
  }

  template <class Group>
  [[nodiscard]] VESPID_DEVICE bool enqueue_if(Group lanes, bool wanted, const T& item) const {
    bool done = false;
    for (std::uint32_t turn = 0; turn < count_ && detail::any(lanes, wanted && !done); ++turn) {
      done |= at(turn).enqueue_if(lanes, wanted && !done, item);
    }
    return done;
  }

  /// Stops at the first queue that has anything, so some lanes may get nothing while others do.
  template <class Group>
  [[nodiscard]] VESPID_DEVICE bool dequeue_if(Group lanes, bool wanted, T& item) const {
    bool done = false;
    for (std::uint32_t turn = 0; turn < count_ && !detail::any(lanes, done); ++turn) {
      done = at(turn).dequeue_if(lanes, wanted, item);
    }
    return done;
  }

  template <class Group>
  [[nodiscard]] VESPID_DEVICE std::uint32_t enqueue(Group lanes, const T* items,
                                                    std::uint32_t count) const {
    std::uint32_t done = 0;
    for (std::uint32_t turn = 0; turn < count_ && done < count; ++turn) {
      done += at(turn).enqueue(lanes, items + done, count - done);
    }
    return done;
  }

  /// Stops at the first queue that has anything.
  template <class Group>
  [[nodiscard]] VESPID_DEVICE std::uint32_t dequeue(Group lanes, T* items,
                                                    std::uint32_t count) const {
    std::uint32_t done = 0;
    for (std::uint32_t turn = 0; turn < count_ && done == 0; ++turn) {
      done = at(turn).dequeue(lanes, items, count);
    }
    return done;
  }

 private:
  /// The queue to try in this turn: first the caller's own, and then the others.
  [[nodiscard]] VESPID_DEVICE work_distributor_ref<T> at(std::uint32_t turn) const {
    return queues_.template queue<queue_refusal::quick>((detail::locality_index() + turn) % count_);
  }

  view queues_;
  std::uint32_t count_;
};

/// Owns `queues` queues. The capacity of each is rounded up to a power of two.
template <class T>
class stealing_queue {
 public:
  stealing_queue(std::uint32_t queues, std::size_t capacity_of_each)
      : storage_(queues, capacity_of_each), count_(queues) {}

  [[nodiscard]] stealing_queue_ref<T> ref() { return {storage_.queues(), count_}; }

 private:
  detail::broker_storage<T> storage_;
  std::uint32_t count_;
};

}  // namespace VESPID_BACKEND
}  // namespace vespid
