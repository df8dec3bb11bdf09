// A stretch of addresses that is backed by memory from its start, as far as it has been grown.
// Growing copies nothing and moves nothing.
#pragma once

#include <cstddef>
#include <memory>

#include <vespid/parallel/device.hpp>

namespace vespid::detail {

class address_range {
 public:
  /// Maps and unmaps a range's memory on one kind of device.
  class mapping {
   public:
    virtual ~mapping() = default;
    /// Backs the next `bytes` with zeros, or returns false if the device is full.
    virtual bool extend(std::size_t offset, std::size_t bytes) = 0;

    /// Gives back the memory from `offset`, where an extension began, to `end`.
    virtual void retract(std::size_t offset, std::size_t end) noexcept = 0;

    std::byte* start = nullptr;
    std::size_t reserved = 0;
    std::size_t granule = 0;
  };

  /// Reserves `most_bytes`, or the size of the device's memory if that is less. Under a limit on
  /// the addresses of the process it takes an eighth of that at most.
  address_range(device where, std::size_t most_bytes);

  template <class T>
  [[nodiscard]] T* data() const noexcept {
    return reinterpret_cast<T*>(mapping_->start);
  }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }

  /// What size() would be after grow(bytes).
  [[nodiscard]] std::size_t size_for(std::size_t bytes) const noexcept;

  /// Makes size() at least `bytes`. The new bytes are zero. Throws out_of_memory.
  void grow(std::size_t bytes);

  /// Undoes the growth since size() was size_for(bytes).
  void shrink(std::size_t bytes) noexcept;

 private:
  device where_;
  std::unique_ptr<mapping> mapping_;
  std::size_t size_ = 0;
};

std::unique_ptr<address_range::mapping> reserve_on_cuda(int index, std::size_t most_bytes);

}  // namespace vespid::detail
