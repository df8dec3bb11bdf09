// Host arrays that are too large for the cache, where the first touch of a page is the main cost.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

namespace vespid::detail {

/// How much of an array will be written.
enum class filling : std::uint8_t { sparse, dense };

struct page_release {
  std::size_t bytes;
  void operator()(void* start) const;
};
std::unique_ptr<void, page_release> map_zeros(std::size_t bytes, filling use);

/// Gives back the whole pages in a stretch of a zeroed_array that is no longer needed.
void discard_pages(void* start, std::size_t bytes);

/// A zeroed array that is mapped from the system and unmapped again, since malloc would keep what
/// each thread frees. Pages of a sparse array take no memory until they are written.
template <class T>
class zeroed_array {
 public:
  zeroed_array() = default;
  zeroed_array(std::size_t size, filling use) : pages_(map_zeros(size * sizeof(T), use)) {}

  [[nodiscard]] std::span<T> span() const {
    return {static_cast<T*>(pages_.get()), pages_ ? pages_.get_deleter().bytes / sizeof(T) : 0};
  }

 private:
  std::unique_ptr<void, page_release> pages_;
};

}  // namespace vespid::detail
