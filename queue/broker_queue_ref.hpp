// What kernels use of a Broker queue; broker_queue.hpp has its owner.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <vespid/parallel/detail/lane_subset.hpp>
#include <vespid/parallel/detail/peers.hpp>
#include <vespid/parallel/groups.hpp>
#include <vespid/queue/detail/broker.hpp>
#include <vespid/queue/detail/ticket_ring.hpp>

namespace vespid {

/// When a queue may say that it is full or empty.
enum class queue_refusal : std::uint8_t {
  exact,  ///< Only if it was full or empty at some moment of the call: the queue is linearizable.
  quick,  ///< Also when other calls under way make it look full or empty. Nothing is lost.
};

inline namespace VESPID_BACKEND {

/// A handle to pass by value into kernels. What a thread wrote before it enqueued an item is
/// visible to the thread that dequeues it. Only the library's own kernels choose another `Ring`.
template <class T, queue_refusal Refusal = queue_refusal::exact,
          class Ring = detail::ticket_ring<T>>
class broker_queue_ref {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  using value_type = T;

  broker_queue_ref() = default;
  VESPID_HOST_DEVICE broker_queue_ref(detail::broker* broker, Ring ring)
      : broker_(broker), ring_(ring) {}

  [[nodiscard]] VESPID_HOST_DEVICE std::size_t capacity() const { return ring_.shape.length(); }

  /// The number of items. It is exact only while no call is under way.
  [[nodiscard]] VESPID_DEVICE std::size_t size() const {
    return detail::maximum{}(detail::atomic_load(broker_->count), std::int64_t{0});
  }

  // Any thread may call these at any time. They return false if the queue is full, or empty.

  [[nodiscard]] VESPID_DEVICE bool enqueue(const T& item) const {
    return enqueue_if(detail::peers_at(broker_), true, item);
  }
  [[nodiscard]] VESPID_DEVICE bool dequeue(T& item) const {
    return dequeue_if(detail::peers_at(broker_), true, item);
  }

  // Every lane of a warp_group calls these together; a lane that passes false moves no item.

  template <class Group>
  [[nodiscard]] VESPID_DEVICE bool enqueue_if(Group lanes, bool wanted, const T& item) const {
    return serve_lanes(
        lanes, wanted, [&](std::uint32_t count) { return reserve_puts(count); },
        [&](std::uint64_t position) { ring_.put(position, item); });
  }
  template <class Group>
  [[nodiscard]] VESPID_DEVICE bool dequeue_if(Group lanes, bool wanted, T& item) const {
    return serve_lanes(
        lanes, wanted, [&](std::uint32_t count) { return reserve_gets(count); },
        [&](std::uint64_t position) { item = ring_.take(position); });
  }

  // Every thread of a warp_group or a block_group calls these with the same arguments. They move
  // as many of `count` items as they can, starting from the first, and return how many.

  template <class Group>
  [[nodiscard]] VESPID_DEVICE std::uint32_t enqueue(Group lanes, const T* items,
                                                    std::uint32_t count) const {
    return serve_items(
        lanes, count, [&](std::uint32_t rest) { return reserve_puts(rest); },
        [&](std::uint64_t position, std::uint32_t i) { ring_.put(position, items[i]); });
  }
  template <class Group>
  [[nodiscard]] VESPID_DEVICE std::uint32_t dequeue(Group lanes, T* items,
                                                    std::uint32_t count) const {
    return serve_items(
        lanes, count, [&](std::uint32_t rest) { return reserve_gets(rest); },
        [&](std::uint64_t position, std::uint32_t i) { items[i] = ring_.take(position); });
  }

 private:
  struct answer {
    std::uint64_t first;
    std::uint32_t count;
    bool ask_again;  ///< The rest was refused, but the queue was not shown to be full or empty.
  };

  [[nodiscard]] VESPID_DEVICE answer reserve_puts(std::uint32_t wanted) const {
    const auto limit = static_cast<std::int64_t>(capacity());
    const auto [first, count] = broker_->reserve_puts(wanted, limit);
    return {first, count,
            Refusal == queue_refusal::exact && count < wanted && !broker_->was_full(limit)};
  }

  [[nodiscard]] VESPID_DEVICE answer reserve_gets(std::uint32_t wanted) const {
    const auto [first, count] = broker_->reserve_gets(wanted);
    return {first, count,
            Refusal == queue_refusal::exact && count < wanted && !broker_->was_empty()};
  }

  template <class Group, class Reserve, class Move>
  VESPID_DEVICE static bool serve_lanes(Group lanes, bool wanted, Reserve reserve, Move move) {
    bool served = false;
    while (detail::any(lanes, wanted)) {
      const detail::lane_subset askers(lanes, wanted);
      const answer got = askers.once([&] { return reserve(askers.size()); });
      if (wanted && askers.rank() < got.count) {
        move(got.first + askers.rank());
        served = true;
      }
      wanted = wanted && !served && got.ask_again;
      if (wanted) detail::pause();
    }
    return served;
  }

  template <class Group, class Reserve, class Move>
  VESPID_DEVICE static std::uint32_t serve_items(Group lanes, std::uint32_t count, Reserve reserve,
                                                 Move move) {
    std::uint32_t done = 0;
    lanes.sync();
    while (done < count) {
      const answer got = detail::once(lanes, [&] { return reserve(count - done); });
      for (std::uint32_t i = lanes.rank(); i < got.count; i += Group::size) {
        move(got.first + i, done + i);
      }
      done += got.count;
      if (!got.ask_again) break;
      detail::pause();
    }
    lanes.sync();
    return done;
  }

  detail::broker* broker_ = nullptr;
  Ring ring_;
};

template <class T>
using work_distributor_ref = broker_queue_ref<T, queue_refusal::quick>;

}  // namespace VESPID_BACKEND
}  // namespace vespid
