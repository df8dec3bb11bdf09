#include <vespid/memory/detail/address_range.hpp>

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

#include <vespid/config.hpp>
#include <vespid/parallel/detail/arithmetic.hpp>
#include <vespid/parallel/detail/cpu/installed_memory.hpp>
#include <vespid/parallel/detail/cpu/memory_hints.hpp>
#include <vespid/parallel/detail/runtime.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {
namespace {

class host_mapping final : public address_range::mapping {
 public:
  explicit host_mapping(std::size_t most_bytes) {
    granule = sysconf(_SC_PAGESIZE);
    rlimit addresses{};
    getrlimit(RLIMIT_AS, &addresses);
    reserved = round_up(
        std::min<std::size_t>({most_bytes, installed_memory(), addresses.rlim_cur / 8}), granule);
    void* const memory = mmap(nullptr, reserved, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
      throw out_of_memory(
          fmt::format("cannot reserve {} more bytes of addresses: there are too many graphs, or "
                      "`ulimit -v` is too low",
                      reserved));
    }
    start = static_cast<std::byte*>(memory);
    prefer_huge_pages(start, reserved);
  }
  host_mapping(const host_mapping&) = delete;
  host_mapping& operator=(const host_mapping&) = delete;
  ~host_mapping() override { munmap(start, reserved); }

  bool extend(std::size_t offset, std::size_t bytes) override {
    return mprotect(start + offset, bytes, PROT_READ | PROT_WRITE) == 0;
  }

  void retract(std::size_t offset, std::size_t end) noexcept override {
    madvise(start + offset, end - offset, MADV_DONTNEED);
    mprotect(start + offset, end - offset, PROT_NONE);
  }
};

std::unique_ptr<address_range::mapping> reserve([[maybe_unused]] device where,
                                                std::size_t most_bytes) {
#if VESPID_WITH_CUDA
  if (where.kind() == device_kind::cuda) return reserve_on_cuda(where.index(), most_bytes);
#endif
  return std::make_unique<host_mapping>(most_bytes);
}

}  // namespace

address_range::address_range(device where, std::size_t most_bytes)
    : where_(where), mapping_(reserve(where, most_bytes)) {}

std::size_t address_range::size_for(std::size_t bytes) const noexcept {
  return std::max(size_, round_up(bytes, mapping_->granule));
}

void address_range::grow(std::size_t bytes) {
  const std::size_t size = size_for(bytes);
  if (size == size_) return;
  if (size > mapping_->reserved || allocation_must_fail() ||
      !mapping_->extend(size_, size - size_)) {
    throw_out_of_memory(where_, size - size_);
  }
  size_ = size;
}

void address_range::shrink(std::size_t bytes) noexcept {
  const std::size_t size = round_up(bytes, mapping_->granule);
  if (size >= size_) return;
  mapping_->retract(size, size_);
  size_ = size;
}

}  // namespace vespid::detail
