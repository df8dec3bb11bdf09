#include <vespid/parallel/progress.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <exception>
#include <utility>

#include <vespid/parallel/detail/interruption.hpp>

namespace vespid {
namespace {

constinit thread_local progress_watch* current_watch = nullptr;
constinit thread_local const detail::progress_counter* outermost_counter = nullptr;
// A loop that ends between two reports would only make the figures flicker, so it is left out.
constinit thread_local bool counter_has_lasted = false;

}  // namespace

std::string algorithm_progress::text() const {
  const auto seconds = static_cast<std::uint64_t>(elapsed.count());
  if (unit.empty()) return fmt::format("{} s", seconds);
  if (!total) return fmt::format("{} s, {} {} done", seconds, done, unit);
  return fmt::format("{} s, {} of {} {} ({}%)", seconds, done, *total, unit,
                     100 * done / std::max<std::uint64_t>(*total, 1));
}

progress_watch::progress_watch(callback report, clock::duration interval)
    : report_(std::move(report)), interval_(interval), outer_(std::exchange(current_watch, this)) {}

progress_watch::~progress_watch() { current_watch = outer_; }

void progress_watch::report_if_due() {
  const clock::time_point now = clock::now();
  if (now < due_ || std::uncaught_exceptions() > 0) return;
  algorithm_progress progress{.elapsed = now - began_};
  if (const auto* counter = outermost_counter;
      counter != nullptr && std::exchange(counter_has_lasted, true)) {
    progress.unit = counter->unit_;
    progress.done = counter->read_(counter->done_);
    progress.total = counter->total_;
  }
  const detail::uninterruptible report_may_call_vespid;
  report_(progress);
  due_ = clock::now() + interval_;
}

namespace detail {

void check_interruption() {
  if (current_watch != nullptr) current_watch->report_if_due();
}

uninterruptible::uninterruptible() noexcept : hidden_(std::exchange(current_watch, nullptr)) {}

uninterruptible::~uninterruptible() { current_watch = hidden_; }

void progress_counter::enlist() const noexcept {
  if (outermost_counter != nullptr) return;
  outermost_counter = this;
  counter_has_lasted = false;
}

progress_counter::~progress_counter() {
  if (outermost_counter == this) outermost_counter = nullptr;
}

}  // namespace detail
}  // namespace vespid
