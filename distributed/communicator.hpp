// The MPI ranks that share a graph, each with its device.
#pragma once

#include <mpi.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include <vespid/distributed/detail/network.hpp>
#include <vespid/parallel/device.hpp>

namespace vespid {
namespace detail {
struct network_access;
}

/// A communicator works on a duplicate of the MPI communicator, so its messages never meet yours.
/// Copies share that duplicate. One thread at a time may use it and its graphs.
class communicator {
 public:
  /// Collective; MPI must be initialised. Without a device, the ranks of a machine take its GPUs in
  /// turn, or the CPU if it has none.
  explicit communicator(MPI_Comm ranks, std::optional<vespid::device> device = {});

  [[nodiscard]] std::uint32_t rank() const noexcept { return network_->rank(); }
  [[nodiscard]] std::uint32_t size() const noexcept { return network_->size(); }
  [[nodiscard]] vespid::device device() const noexcept { return network_->device(); }

  /// The bytes that this rank has sent to others so far, apart from counts and status messages.
  [[nodiscard]] std::uint64_t bytes_sent() const noexcept { return network_->bytes_sent(); }

  /// Collective. If `work` throws on any rank, this throws the same vespid::error on all of them.
  /// `work` may make Vespid's collective calls, if it lets their exceptions pass, but no collective
  /// calls of MPI itself.
  void together(const std::function<void()>& work) const { network_->together(work); }

 private:
  friend struct detail::network_access;

  std::shared_ptr<detail::network> network_;
};

namespace detail {

struct network_access {
  static const std::shared_ptr<network>& of(const communicator& ranks) { return ranks.network_; }
};

}  // namespace detail
}  // namespace vespid
