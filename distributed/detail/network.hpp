// All that the ranks say to each other, and how a fault on one of them reaches the rest.
//
// Every call from plan() on is collective, and is made within together(). Each such call begins
// with the same step, an all-gather of the ranks' status. A rank that throws unwinds to together(),
// and joins one all-gather from there, with its fault. That all-gather matches whichever call the
// other ranks make next, so no rank is left waiting.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <optional>
#include <span>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include <vespid/parallel/device_array.hpp>

namespace vespid::detail {

/// Some consecutive items of an array.
struct stretch {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
};

/// One rank's side of an all-to-all: by rank, the items that go there and that come from there.
struct route {
  std::vector<stretch> out;
  std::vector<stretch> in;
  std::uint64_t longest = 0;  ///< The most that any rank sends to any other.

  [[nodiscard]] std::uint64_t arriving() const { return in.back().first + in.back().count; }
  /// The route for a reply to each item. The items must have left in order of rank.
  [[nodiscard]] route back() const { return {in, out, longest}; }
};

/// An array to send and the array that receives it, on the network's device or the host.
struct message_array {
  const void* from;
  void* to;
  std::size_t width;
};

class network {
 public:
  static constexpr std::size_t most_answer_bytes = 56;

  virtual ~network() = default;

  [[nodiscard]] virtual std::uint32_t rank() const noexcept = 0;
  [[nodiscard]] virtual std::uint32_t size() const noexcept = 0;
  /// How many of the ranks run on this machine.
  [[nodiscard]] virtual std::uint32_t neighbors() const noexcept = 0;
  [[nodiscard]] virtual vespid::device device() const noexcept = 0;
  [[nodiscard]] virtual std::uint64_t bytes_sent() const noexcept = 0;
  /// Whether MPI is handed device memory.
  [[nodiscard]] virtual bool sends_from_device() const noexcept = 0;
  /// This rank's GPU, if the ranks of a machine take its GPUs in turn. No other GPU is touched.
  /// Throws device_error if that one cannot be used.
  [[nodiscard]] virtual vespid::device gpu_in_turn() const = 0;
  /// Chooses the device, before any graph is made.
  virtual void take_device(vespid::device chosen) = 0;
  /// An exchange of more than `bytes` goes in rounds. All ranks must set the same limit.
  virtual void limit_round(std::size_t bytes) noexcept = 0;

  /// If `work` throws on any rank, this throws one error on all. Only the outermost call counts.
  virtual void together(const std::function<void()>& work) = 0;

  /// Tells each rank how much of `out` is for it. What arrives will lie in order of rank.
  virtual route plan(std::vector<stretch> out) = 0;
  /// One all-to-all for all the arrays.
  virtual void exchange(const route& way, std::span<const message_array> arrays) = 0;

  /// Returns only if no rank has failed.
  void agree() { gather_status(nullptr, 0, nullptr); }

  /// Every rank's `own`, in order of rank.
  template <class T>
  std::vector<T> all_gather(const T& own) {
    static_assert(std::is_trivially_copyable_v<T> && sizeof(T) <= most_answer_bytes);
    std::vector<T> answers(size());
    gather_status(&own, sizeof(T), answers.data());
    return answers;
  }

  /// The sum over all ranks. It is taken in order of rank, so all ranks get the same bits.
  template <class T>
  T sum(const T& own) {
    const std::vector<T> all = all_gather(own);
    return std::accumulate(all.begin(), all.end(), T{});
  }

  /// Throws invalid_input unless all ranks have the same `values`.
  void require_same(std::string_view what, std::span<const std::uint64_t> values);

  /// Sends the arrays along `way`, and returns the arrays that arrive.
  template <class... T>
  std::tuple<device_array<T>...> send(const route& way, const device_array<T>&... arrays) {
    std::tuple<device_array<T>...> arrived{device_array<T>(device(), way.arriving())...};
    const auto fill = [&](device_array<T>&... to) {
      const message_array all[] = {{arrays.data(), to.data(), sizeof(T)}...};
      exchange(way, all);
    };
    std::apply(fill, arrived);
    return arrived;
  }

  [[nodiscard]] route to_all(std::uint64_t count) {
    return plan(std::vector(size(), stretch{0, count}));
  }
  [[nodiscard]] route to_one(std::uint32_t receiver, std::uint64_t count) {
    std::vector<stretch> out(size());
    out[receiver].count = count;
    return plan(std::move(out));
  }

  /// Sends `values` along `way`, and returns what arrives in host memory.
  template <class T>
  std::vector<T> send_to_host(const route& way, const T* values) {
    std::vector<T> arrived(way.arriving());
    const message_array all[] = {{values, arrived.data(), sizeof(T)}};
    exchange(way, all);
    return arrived;
  }

  /// All ranks' `values`, one after the other.
  template <class T>
  std::vector<T> concatenate(std::span<const T> values) {
    return send_to_host(to_all(values.size()), values.data());
  }

 private:
  virtual void gather_status(const void* own, std::size_t bytes, void* answers) = 0;
};

/// network::together for work that gives a result.
template <class Work>
auto together(network& net, Work work) {
  decltype(work()) result{};
  net.together([&] { result = work(); });
  return result;
}

}  // namespace vespid::detail
