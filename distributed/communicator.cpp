// The network on MPI. No other file of the library calls MPI.
#include <vespid/distributed/communicator.hpp>

#include <fmt/core.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

#include <algorithm>
#include <bit>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <thread>

#include <vespid/distributed/detail/fault.hpp>
#include <vespid/distributed/detail/message_buffer.hpp>
#include <vespid/parallel/detail/arithmetic.hpp>
#include <vespid/parallel/detail/cuda/gpus.hpp>
#include <vespid/parallel/detail/interruption.hpp>

namespace vespid {
namespace detail {
namespace {

struct place {
  int rank = 0;
  int size = 0;

  explicit place(MPI_Comm ranks) {
    MPI_Comm_rank(ranks, &rank);
    MPI_Comm_size(ranks, &size);
  }
};

place place_on_machine(MPI_Comm ranks) {
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(ranks, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  const place found(machine);
  MPI_Comm_free(&machine);
  return found;
}

// Open MPI 4 answers whether it was built for CUDA, even if that support is switched off. From
// version 5 on it answers whether the support works in this run.
bool mpi_takes_gpu_memory() {
#if defined(MPIX_CUDA_AWARE_SUPPORT) && OMPI_MAJOR_VERSION >= 5
  return std::getenv("VESPID_MPI_THROUGH_HOST") == nullptr && MPIX_Query_cuda_support() == 1;
#else
  return false;
#endif
}

buffer_memory memory_for(device where) {
  if (where.kind() == device_kind::cpu) return buffer_memory::host;
  return mpi_takes_gpu_memory() ? buffer_memory::gpu : buffer_memory::pinned;
}

/// MPI's own waiting spins. A rank may wait for hours on another rank that reads a pipe, or may
/// hold the core that the other needs. So a long wait sleeps, for a small part of the time that it
/// has waited so far.
void wait_with_backoff(MPI_Request& request) {
  using namespace std::chrono_literals;
  using clock = std::chrono::steady_clock;
  const clock::time_point began = clock::now();
  for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE), done == 0;) {
    const clock::duration waited = clock::now() - began;
    if (waited > 500us) std::this_thread::sleep_for(std::min<clock::duration>(waited / 32, 2ms));
  }
}

/// Where each rank's part of one round lies in a buffer.
struct buffer_layout {
  std::vector<int> bytes;
  std::vector<int> offsets;

  explicit buffer_layout(std::size_t ranks) : bytes(ranks), offsets(ranks) {}
};

class mpi_network final : public network {
 public:
  explicit mpi_network(MPI_Comm ranks)
      : world_(ranks), machine_(place_on_machine(ranks)), statuses_(world_.size) {
    MPI_Comm_dup(ranks, &ranks_);
    // After a fault within MPI the ranks cannot be told, so only ending the job frees them.
    MPI_Comm_set_errhandler(ranks_, MPI_ERRORS_ARE_FATAL);
  }
  mpi_network(const mpi_network&) = delete;
  mpi_network& operator=(const mpi_network&) = delete;
  ~mpi_network() override {
    int finalized = 0;
    MPI_Finalized(&finalized);
    if (finalized == 0) MPI_Comm_free(&ranks_);
  }

  [[nodiscard]] vespid::device gpu_in_turn() const override {
#if VESPID_WITH_CUDA
    return device::cuda(machine_.rank % std::max(gpu_count(), 1));
#else
    return device::cuda();
#endif
  }

  void take_device(vespid::device chosen) override {
    device_ = chosen;
    send_buffer_ = message_buffer(memory_for(device_));
    receive_buffer_ = message_buffer(send_buffer_.kind());
  }

  [[nodiscard]] std::uint32_t rank() const noexcept override { return world_.rank; }
  [[nodiscard]] std::uint32_t size() const noexcept override { return world_.size; }
  [[nodiscard]] std::uint32_t neighbors() const noexcept override { return machine_.size; }
  [[nodiscard]] vespid::device device() const noexcept override { return device_; }
  [[nodiscard]] std::uint64_t bytes_sent() const noexcept override { return bytes_sent_; }
  [[nodiscard]] bool sends_from_device() const noexcept override {
    return send_buffer_.kind() == buffer_memory::gpu;
  }
  void limit_round(std::size_t bytes) noexcept override { round_bytes_ = bytes; }

  void together(const std::function<void()>& work) override {
    if (std::exchange(is_together_, true)) return work();
    has_failed_ = false;
    const uninterruptible ranks_keep_in_step;
    try {
      work();
      if (!has_failed_) agree();
    } catch (...) {
      if (!has_failed_) {
        fault_ = fault::current();
        exchange_status({.fault = fault_.fingerprint()});
      }
    }
    is_together_ = false;
    if (has_failed_) fault_.raise();
  }

  route plan(std::vector<stretch> out) override {
    route way{std::move(out), std::vector<stretch>(size())};
    std::uint64_t longest = 0;
    for (std::uint32_t other = 0; other < size(); ++other) {
      if (other != rank()) longest = std::max(longest, way.out[other].count);
    }
    way.longest = std::ranges::max(all_gather(longest));
    MPI_Alltoall(way.out.data(), 2, MPI_UINT64_T, way.in.data(), 2, MPI_UINT64_T, ranks_);
    std::uint64_t total = 0;
    for (stretch& part : way.in) part.first = std::exchange(total, total + part.count);
    return way;
  }

  // Rounds bound the buffers, and keep each count within MPI's int.
  void exchange(const route& way, std::span<const message_array> arrays) override {
    const device_scope scope(device_);
    std::size_t width = 0;
    for (const message_array& array : arrays) {
      width += array.width;
      send_buffer_.start_copy(
          static_cast<std::byte*>(array.to) + way.in[rank()].first * array.width,
          static_cast<const std::byte*>(array.from) + way.out[rank()].first * array.width,
          way.out[rank()].count * array.width);
    }
    const std::uint64_t others = std::max(size() - 1, 1U);
    const std::uint64_t step = std::max<std::uint64_t>(round_bytes_ / others / width, 1);
    buffer_layout out(size());
    buffer_layout in(size());
    for (std::uint64_t done = 0; done < way.longest; done += step) {
      const stretch round{done, std::min(step, way.longest - done)};
      for (message_buffer* box : {&send_buffer_, &receive_buffer_}) {
        box->reserve(std::bit_ceil(round.count * width * others));
      }
      walk(way.out, round, arrays, out,
           [&](const message_array& array, auto item, auto at, auto bytes) {
             send_buffer_.start_copy(send_buffer_.data() + at,
                                     static_cast<const std::byte*>(array.from) + item, bytes);
             bytes_sent_ += bytes;
           });
      walk(way.in, round, arrays, in, [](const message_array&, auto, auto, auto) {});
      scope->finish();
      agree();
      MPI_Alltoallv(send_buffer_.data(), out.bytes.data(), out.offsets.data(), MPI_BYTE,
                    receive_buffer_.data(), in.bytes.data(), in.offsets.data(), MPI_BYTE, ranks_);
      walk(way.in, round, arrays, in,
           [&](const message_array& array, auto item, auto at, auto bytes) {
             receive_buffer_.start_copy(static_cast<std::byte*>(array.to) + item,
                                        receive_buffer_.data() + at, bytes);
           });
    }
    scope->finish();
  }

 private:
  struct answer {
    std::uint64_t fault = 0;  ///< The fingerprint of the rank's fault; 0 if it has not failed.
    std::array<std::byte, most_answer_bytes> value{};
  };

  /// Lays out one round, and calls copy(array, offset in it, offset in the buffer, bytes) for each
  /// piece of it.
  template <class Copy>
  void walk(const std::vector<stretch>& parts, stretch round, std::span<const message_array> arrays,
            buffer_layout& layout, Copy copy) const {
    std::size_t end = 0;
    for (std::uint32_t other = 0; other < size(); ++other) {
      const auto [first, count] = parts[other];
      const std::uint64_t left = other == rank() ? 0 : count - std::min(count, round.first);
      layout.offsets[other] = static_cast<int>(end);
      for (const message_array& array : arrays) {
        const std::size_t bytes = std::min(left, round.count) * array.width;
        if (bytes > 0) copy(array, (first + round.first) * array.width, end, bytes);
        end += bytes;
      }
      layout.bytes[other] = static_cast<int>(end) - layout.offsets[other];
    }
  }

  void gather_status(const void* own, std::size_t bytes, void* answers) override {
    answer given;
    if (bytes > 0) std::memcpy(given.value.data(), own, bytes);
    if (!has_failed_) exchange_status(given);
    if (has_failed_) fault_.raise();
    for (std::size_t i = 0; bytes > 0 && i < statuses_.size(); ++i) {
      std::memcpy(static_cast<std::byte*>(answers) + i * bytes, statuses_[i].value.data(), bytes);
    }
  }

  /// If any rank has failed, all ranks take the fault of the first rank that has.
  void exchange_status(const answer& own) noexcept {
    MPI_Request all_here = MPI_REQUEST_NULL;
    MPI_Iallgather(&own, sizeof own, MPI_BYTE, statuses_.data(), sizeof own, MPI_BYTE, ranks_,
                   &all_here);
    wait_with_backoff(all_here);
    const auto first =
        std::ranges::find_if(statuses_, [](const answer& a) { return a.fault != 0; });
    if (first == statuses_.end()) return;
    const auto culprit = static_cast<int>(first - statuses_.begin());
    MPI_Bcast(&fault_, sizeof fault_, MPI_BYTE, culprit, ranks_);
    if (std::ranges::count(statuses_, first->fault, &answer::fault) < world_.size)
      fault_.blame(culprit);
    has_failed_ = true;
  }

  MPI_Comm ranks_ = MPI_COMM_NULL;
  place world_;
  place machine_;
  vespid::device device_ = device::cpu();

  std::vector<answer> statuses_;
  bool is_together_ = false;
  /// If true, all ranks know of the failure, and have the same `fault_`.
  bool has_failed_ = false;
  fault fault_;

  message_buffer send_buffer_{buffer_memory::host};
  message_buffer receive_buffer_{buffer_memory::host};
  std::size_t round_bytes_ = std::size_t{64} << 20;
  std::uint64_t bytes_sent_ = 0;
};

device gpu_in_turn_or_cpu(const network& net) try {
  return net.gpu_in_turn();
} catch (const device_error&) {
  return device::cpu();
}

}  // namespace

void network::require_same(std::string_view what, std::span<const std::uint64_t> values) {
  std::uint64_t hash = 0;
  for (const std::uint64_t value : values) hash = mix(mix(hash) ^ value);
  const std::vector<std::uint64_t> all = all_gather(hash);
  const auto other = std::ranges::adjacent_find(all, std::not_equal_to<>());
  if (other == all.end()) return;
  throw invalid_input(fmt::format("{} must be the same on all ranks, but ranks 0 and {} differ",
                                  what, other - all.begin() + 1));
}

}  // namespace detail

communicator::communicator(MPI_Comm ranks, std::optional<vespid::device> device) {
  int initialised = 0;
  MPI_Initialized(&initialised);
  if (initialised == 0) throw invalid_input("MPI_Init must come before a vespid::communicator");
  auto made = std::make_shared<detail::mpi_network>(ranks);
  made->together([&] { made->take_device(device ? *device : detail::gpu_in_turn_or_cpu(*made)); });
  network_ = std::move(made);
}

}  // namespace vespid
