// A stretch of addresses that is backed by memory from its start, as far as it has been grown.
//
// While the process has addresses to spare, a range reserves all that it could ever need, and
// growing copies nothing and moves nothing. Under `ulimit -v`, or beside hundreds of other ranges,
// it reserves twice what it needs, and moves when it outgrows that.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include <vespid/parallel/device.hpp>

namespace vespid::detail {

class address_range {
 public:
  /// Reserves addresses, and maps and unmaps their memory, on one kind of device.
  class mapping {
   public:
    virtual ~mapping();

    /// Reserves at least `bytes`, once. Returns false if the process is short of addresses.
    bool reserve(std::size_t bytes);
    /// Backs the range up to `end` with zeros, or returns false if the device is full.
    bool extend(std::size_t end);
    /// Undoes the extensions past `end`, where one of them began.
    void retract(std::size_t end) noexcept;

    [[nodiscard]] std::size_t size() const noexcept { return ends.empty() ? 0 : ends.back(); }

    std::size_t granule = 0;
    std::size_t device_bytes = 0;
    std::byte* start = nullptr;
    std::size_t reserved = 0;
    std::vector<std::size_t> ends;  ///< Of each extension. A GPU unmaps only whole extensions.

   private:
    /// Returns null if there are too few addresses.
    virtual std::byte* take_addresses(std::size_t bytes) = 0;
    virtual bool map(std::size_t offset, std::size_t bytes) = 0;
    virtual void unmap(std::size_t offset, std::size_t bytes) noexcept = 0;
  };

  /// A range that can grow to `most_bytes`, or to the size of the device's memory if that is less.
  address_range(device where, std::size_t most_bytes);

  template <class T>
  [[nodiscard]] T* data() const noexcept {
    return reinterpret_cast<T*>(mapping_->start);
  }
  [[nodiscard]] std::size_t size() const noexcept { return mapping_->size(); }

  /// What size() would be after grow(bytes).
  [[nodiscard]] std::size_t size_for(std::size_t bytes) const noexcept;

  /// Makes size() at least `bytes`. The new bytes are zero. If the range moves, its former place
  /// stays readable, with the contents that it had. Throws out_of_memory.
  void grow(std::size_t bytes);

  /// Undoes the growth since size() was size_for(bytes).
  void shrink(std::size_t bytes) noexcept;

  /// For when nobody holds a pointer from before the range last moved.
  void release_former_places() noexcept { former_.clear(); }

 private:
  void move_to_fit(std::size_t end);

  device where_;
  std::unique_ptr<mapping> mapping_;
  std::vector<std::unique_ptr<mapping>> former_;
  std::size_t most_bytes_;
};

std::unique_ptr<address_range::mapping> make_cuda_mapping(device where);

}  // namespace vespid::detail
