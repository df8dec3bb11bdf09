#include <vespid/memory/detail/address_range.hpp>

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>

#include <vespid/config.hpp>
#include <vespid/parallel/detail/arithmetic.hpp>
#include <vespid/parallel/detail/cpu/installed_memory.hpp>
#include <vespid/parallel/detail/cpu/memory_hints.hpp>
#include <vespid/parallel/detail/runtime.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {
namespace {

// An eighth of the 47 bits that a process has. The rest is for the other ranges, and for the user.
constexpr std::size_t addresses_to_spare = std::size_t{1} << 44;
std::atomic<std::size_t> addresses_reserved = 0;

class host_mapping final : public address_range::mapping {
 public:
  host_mapping() {
    granule = sysconf(_SC_PAGESIZE);
    device_bytes = installed_memory();
  }
  host_mapping(const host_mapping&) = delete;
  host_mapping& operator=(const host_mapping&) = delete;
  ~host_mapping() override {
    if (start != nullptr) munmap(start, reserved);
  }

 private:
  // Linux allows a process some 65,000 areas of differing protection. A small range is writable as
  // a whole and asks for no huge pages, so that it merges with its neighbours.
  static bool is_small(std::size_t bytes) { return bytes < 8 * huge_page; }

  std::byte* take_addresses(std::size_t bytes) override {
    void* const memory = mmap(nullptr, bytes, is_small(bytes) ? PROT_READ | PROT_WRITE : PROT_NONE,
                              MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) return nullptr;
    if (!is_small(bytes)) prefer_huge_pages(memory, bytes);
    return static_cast<std::byte*>(memory);
  }

  bool map(std::size_t offset, std::size_t bytes) override {
    return is_small(reserved) || mprotect(start + offset, bytes, PROT_READ | PROT_WRITE) == 0;
  }

  void unmap(std::size_t offset, std::size_t bytes) noexcept override {
    madvise(start + offset, bytes, MADV_DONTNEED);
    if (!is_small(reserved)) mprotect(start + offset, bytes, PROT_NONE);
  }
};

std::unique_ptr<address_range::mapping> make_mapping([[maybe_unused]] device where) {
#if VESPID_WITH_CUDA
  if (where.kind() == device_kind::cuda) return make_cuda_mapping(where);
#endif
  return std::make_unique<host_mapping>();
}

void reserve_for(address_range::mapping& place, std::size_t needed, std::size_t most_bytes) {
  const bool can_spare = !address_limit() && addresses_reserved + most_bytes <= addresses_to_spare;
  if ((can_spare && place.reserve(most_bytes)) || place.reserve(std::min(2 * needed, most_bytes)) ||
      place.reserve(needed)) {
    return;
  }
  throw out_of_memory(fmt::format("cannot reserve {} more bytes of addresses{}", needed,
                                  address_limit() ? ": `ulimit -v` is too low" : ""));
}

}  // namespace

address_range::mapping::~mapping() { addresses_reserved -= reserved; }

bool address_range::mapping::reserve(std::size_t bytes) {
  bytes = round_up(std::max(bytes, granule), granule);
  start = take_addresses(bytes);
  if (start == nullptr) return false;
  addresses_reserved += reserved = bytes;
  return true;
}

bool address_range::mapping::extend(std::size_t end) {
  // Nothing may throw once the memory is mapped.
  if (ends.size() == ends.capacity()) ends.reserve((2 * ends.size()) + 1);
  if (!map(size(), end - size())) return false;
  ends.push_back(end);
  return true;
}

void address_range::mapping::retract(std::size_t end) noexcept {
  while (size() > end) {
    const std::size_t last = size();
    ends.pop_back();
    unmap(size(), last - size());
  }
}

address_range::address_range(device where, std::size_t most_bytes)
    : where_(where),
      mapping_(make_mapping(where)),
      most_bytes_(round_up(std::min(most_bytes, mapping_->device_bytes), mapping_->granule)) {
  reserve_for(*mapping_, 0, most_bytes_);
}

std::size_t address_range::size_for(std::size_t bytes) const noexcept {
  return std::max(size(), round_up(bytes, mapping_->granule));
}

void address_range::grow(std::size_t bytes) {
  const std::size_t end = size_for(bytes);
  if (end == size()) return;
  if (end > most_bytes_ || allocation_must_fail()) throw_out_of_memory(where_, end - size());
  if (end > mapping_->reserved) return move_to_fit(end);
  if (!mapping_->extend(end)) throw_out_of_memory(where_, end - size());
}

void address_range::shrink(std::size_t bytes) noexcept {
  mapping_->retract(round_up(bytes, mapping_->granule));
}

void address_range::move_to_fit(std::size_t end) {
  std::unique_ptr<mapping> place = make_mapping(where_);
  reserve_for(*place, end, most_bytes_);
  // The extensions are the same, so that shrink() can still undo each of them.
  for (const std::size_t earlier_end : mapping_->ends) {
    if (!place->extend(earlier_end)) throw_out_of_memory(where_, end);
  }
  if (!place->extend(end)) throw_out_of_memory(where_, end);
  device_scope(where_)->copy(place->start, mapping_->start, size());
  former_.emplace_back().swap(place);
  former_.back().swap(mapping_);
}

}  // namespace vespid::detail
