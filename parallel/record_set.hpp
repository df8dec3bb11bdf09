// The input of a generalized reduction: records of one width, and the device that will read them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include <vespid/parallel/detail/portability.hpp>
#include <vespid/parallel/device_array.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid {
namespace detail {

/// A group examines this many records together, and a stream is cut only between such tiles.
inline constexpr std::uint32_t tile_records = 32;

struct record_access {
  template <class Records, class Visit>
  static void for_each_piece(const Records& records, const Visit& visit) {
    records.for_each_piece(visit);
  }
};

}  // namespace detail

/// One record, as a reduction's step sees it.
template <class Element>
struct record {
  const Element* values;
  std::uint32_t size;
  std::size_t index;  ///< The record's number in the whole set.
  double* notes;  ///< Uninitialised room for this record alone, as much as the reduction asked for.

  VESPID_HOST_DEVICE const Element& operator[](std::uint32_t i) const { return values[i]; }
};

struct record_set_options {
  vespid::device device = vespid::device::automatic();
  /// The most bytes of records to hold on the device at a time. Unset: as many as fit.
  std::optional<std::size_t> max_memory;
};

/// Records that are on the device already are read in place. Other records are copied to the device
/// once if they fit, and else streamed through it in every pass. The values must outlive the set,
/// unchanged.
template <class Element>
class record_set {
 public:
  /// `values` has the records one after another, in host or device memory.
  record_set(std::span<const Element> values, std::size_t width,
             const record_set_options& options = {}, stream work = {})
      : values_(values), width_(width), device_(options.device) {
    check_shape();
    const vespid::device holder = detail::device_holding(values.data());
    detail::device_scope(holder.kind() == device_kind::cuda ? holder : device_)->wait_for(work);
    on_device_ = holder == device_;
    piece_records_ = size();
    if (options.max_memory && *options.max_memory < values.size_bytes()) {
      piece_records_ = whole_tiles_in(*options.max_memory);
    } else if (!on_device_ && !try_to_copy()) {
      piece_records_ = whole_tiles_in(std::max(usual_piece_bytes, tile_bytes()));
    }
  }

  [[nodiscard]] std::size_t size() const noexcept { return values_.size() / width_; }
  [[nodiscard]] std::uint32_t width() const noexcept { return static_cast<std::uint32_t>(width_); }
  [[nodiscard]] vespid::device device() const noexcept { return device_; }

 private:
  friend struct detail::record_access;

  static constexpr std::size_t most_width = std::size_t{1} << 24;
  static constexpr std::size_t usual_piece_bytes = std::size_t{64} << 20;

  /// Calls visit(values on the device, first record, records) for each piece, in order. Work that
  /// `visit` starts must be on the calling thread's own stream, or have finished when it returns.
  template <class Visit>
  void for_each_piece(const Visit& visit) const {
    const detail::device_scope scope(device_);
    device_array<Element> buffer(device_,
                                 on_device_ ? 0 : std::min(piece_records_, size()) * width_);
    for (std::size_t first = 0; first < size(); first += piece_records_) {
      const std::size_t count = std::min(piece_records_, size() - first);
      const Element* piece = values_.data() + first * width_;
      if (!on_device_) {
        detail::copy_to(device_, buffer.data(), piece, count * width_ * sizeof(Element));
        piece = buffer.data();
      }
      visit(piece, first, count);
    }
  }

  void check_shape() const {
    if (width_ == 0 || width_ > most_width) {
      throw invalid_input("a record must have from 1 to " + std::to_string(most_width) +
                          " values, not " + std::to_string(width_));
    }
    if (values_.size() % width_ != 0) {
      throw invalid_input(std::to_string(values_.size()) + " values do not make whole records of " +
                          std::to_string(width_));
    }
  }

  [[nodiscard]] std::size_t tile_bytes() const {
    return detail::tile_records * width_ * sizeof(Element);
  }

  [[nodiscard]] std::size_t whole_tiles_in(std::size_t bytes) const {
    if (bytes < tile_bytes()) {
      throw out_of_memory("max_memory is " + std::to_string(bytes) +
                          " bytes, but streaming these records needs " +
                          std::to_string(tile_bytes()));
    }
    return bytes / tile_bytes() * detail::tile_records;
  }

  bool try_to_copy() try {
    // A copy that only just fitted would leave no room for the results.
    const device_array<Element> headroom(device_, values_.size() / 4);
    copy_ = device_array<Element>(device_, values_);
    values_ = copy_;
    on_device_ = true;
    return true;
  } catch (const out_of_memory&) {
    return false;
  }

  std::span<const Element> values_;
  std::size_t width_;
  vespid::device device_;
  device_array<Element> copy_;
  bool on_device_ = false;
  std::size_t piece_records_ = 0;
};

}  // namespace vespid
