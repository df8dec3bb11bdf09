// The library's side of progress.hpp.
//
// Every launch checks for an interruption, and on the CPU so does every stretch of a loop and every
// barrier. An algorithm therefore needs no check of its own, but must keep its state in local
// objects. Code that changes a lasting object is `uninterruptible`.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string_view>

namespace vespid {
class progress_watch;
}

namespace vespid::detail {

/// Lets the calling thread's progress_watch, if it has one, report and perhaps throw.
void check_interruption();

/// Hides the calling thread's progress_watch until the end of the scope.
class uninterruptible {
 public:
  uninterruptible() noexcept;
  uninterruptible(const uninterruptible&) = delete;
  uninterruptible& operator=(const uninterruptible&) = delete;
  ~uninterruptible();

 private:
  progress_watch* hidden_;
};

/// Makes a loop's counter the progress that is reported, unless an outer loop has done the same.
class progress_counter {
 public:
  template <std::integral Count>
  progress_counter(std::string_view unit, const Count& done,
                   std::optional<std::uint64_t> total = std::nullopt) noexcept
      : unit_(unit),
        done_(&done),
        read_([](const void* count) -> std::uint64_t { return *static_cast<const Count*>(count); }),
        total_(total) {
    enlist();
  }
  progress_counter(const progress_counter&) = delete;
  progress_counter& operator=(const progress_counter&) = delete;
  ~progress_counter();

 private:
  friend progress_watch;

  void enlist() const noexcept;

  std::string_view unit_;
  const void* done_;
  std::uint64_t (*read_)(const void*);
  std::optional<std::uint64_t> total_;
};

}  // namespace vespid::detail
