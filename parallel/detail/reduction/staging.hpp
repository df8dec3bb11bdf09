// Brings a tile of records into a group's shared memory. Lanes that each read a record straight
// from global memory would not coalesce.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include <vespid/parallel/detail/backend.hpp>
#include <vespid/parallel/detail/prefetch.hpp>
#include <vespid/parallel/detail/reduction/plan.hpp>

#ifdef __CUDACC__
#include <cuda_pipeline_primitives.h>
#endif

// For loops that mostly run once or twice, where choosing among unrolled copies is the main cost.
#ifdef __CUDA_ARCH__
#define VESPID_NO_UNROLL _Pragma("unroll 1")
#else
#define VESPID_NO_UNROLL
#endif

namespace vespid::detail {
inline namespace VESPID_BACKEND {

/// Starts a copy from global to shared memory, which finish_fetching waits for.
template <class T>
VESPID_DEVICE void fetch(std::byte* to, const T* from) {
#ifdef __CUDACC__
  if constexpr (sizeof(T) == alignof(T) && sizeof(T) >= 4) {
    __pipeline_memcpy_async(to, from, sizeof(T));
  } else {
    *reinterpret_cast<T*>(to) = *from;
  }
#else
  std::memcpy(to, from, sizeof(T));
#endif
}

VESPID_DEVICE inline void finish_fetching(group lanes) {
#ifdef __CUDACC__
  __pipeline_commit();
  __pipeline_wait_prior(0);
#endif
  lanes.sync();
}

VESPID_DEVICE inline std::uint32_t high_product(std::uint32_t a, std::uint32_t b) {
#ifdef __CUDACC__
  return __umulhi(a, b);
#else
  return static_cast<std::uint32_t>(std::uint64_t{a} * b >> 32);
#endif
}

template <class Element>
class tile_stager {
 public:
  VESPID_DEVICE tile_stager(group lanes, const tile_transfer& transfer, std::byte* staged)
      : lanes_(lanes), transfer_(transfer), staged_(staged) {
    VESPID_UNROLL
    for (std::uint32_t k = 0; k < batch; ++k)
      first_places_[k] = place_of(lanes.rank() + k * group::size);
  }

  /// Copies a tile to shared memory. If `looks_ahead`, it also prefetches the tile that lies `step`
  /// values on.
  VESPID_DEVICE void stage(const Element* from, std::uint32_t records, bool looks_ahead,
                           std::size_t step) const {
    const std::uint32_t units = records * transfer_.record_units;
    if (transfer_.unit_bytes == sizeof(chunk)) {
      fetch_units(reinterpret_cast<const chunk*>(from), units);
    } else {
      fetch_units(from, units);
    }
    if (group::size > 1 && looks_ahead)
      prefetch(reinterpret_cast<const std::byte*>(from + step) + own_record_);
    finish_fetching(lanes_);
  }

 private:
  static constexpr std::uint32_t batch = 4;

  [[nodiscard]] VESPID_DEVICE std::uint32_t place_of(std::uint32_t unit) const {
    return unit * transfer_.unit_bytes +
           high_product(2 * unit, transfer_.records_per_unit) * transfer_.gap_bytes;
  }

  template <class Unit>
  VESPID_DEVICE void fetch_units(const Unit* from, std::uint32_t units) const {
    const Unit* const own = from + lanes_.rank();
    std::uint32_t done = 0;
    if (units >= batch * group::size) {
      VESPID_UNROLL
      for (std::uint32_t k = 0; k < batch; ++k)
        fetch(staged_ + first_places_[k], own + k * group::size);
      done = batch * group::size;
      if (units == done) return;
    }
    VESPID_NO_UNROLL
    for (std::uint32_t i = lanes_.rank() + done; i < units; i += group::size) {
      fetch(staged_ + place_of(i), from + i);
    }
  }

  group lanes_;
  const tile_transfer& transfer_;
  std::byte* staged_;
  std::uint32_t own_record_ = lanes_.rank() * transfer_.record_units * transfer_.unit_bytes;
  // Where this lane's first units go. These places are the same in every tile, and short records
  // need no others.
  std::uint32_t first_places_[batch] = {};
};

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail
