#include <vespid/algorithms/temporal/detail/time_limits.hpp>

#include <string>

#include <vespid/algorithms/detail/bad_input.hpp>
#include <vespid/graph/detail/staged_batch.hpp>
#include <vespid/parallel/detail/backend.hpp>

namespace vespid::detail::events {
inline namespace VESPID_BACKEND {
namespace {

struct limit_survey {
  std::size_t first_missing = ~std::size_t{0};
  moment earliest = never;

  VESPID_HOST_DEVICE limit_survey operator+(const limit_survey& other) const {
    return {minimum{}(first_missing, other.first_missing), minimum{}(earliest, other.earliest)};
  }
};

}  // namespace

time_limits limits_of(const store& own, std::string_view name, const time_span& given,
                      std::size_t seeds, limit_side side) {
  if (given.width() == 0) return {};
  const std::size_t count = given.size();
  if (count != 1) require_entries(name, count, seeds, "vertex");
  staging copies(this_device());
  const event_clock clock = own.clock();
  const given_times times{copies.bring(given.data(), given.width(), 0, count), given.width(),
                          given.kind(), clock.has_reals()};
  time_limits limits{make_array<moment>(count)};
  const limit_survey found = detail::reduce(
      count, limit_survey{}, [=, limit = limits.moments.data()] VESPID_DEVICE(std::size_t i) {
        const given_times::bracket time = times[i];
        limit[i] = side == limit_side::from ? time.above : time.below + 1;
        return limit_survey{time.below == never ? i : ~std::size_t{0}, time.above};
      });
  if (found.first_missing < count) {
    throw invalid_input("entry " + std::to_string(found.first_missing) + " of " +
                        std::string(name) + " is missing, or not a number (NaN)");
  }
  if (found.earliest < own.cutoff) {
    require_unexpired(own, "a time in " + std::string(name), clock.time_at(found.earliest));
  }
  return limits;
}

time_shift longest_wait(const store& own, std::optional<time_length> max_wait) {
  if (!max_wait) return {};
  require(max_wait->count >= 0, "max_wait", static_cast<double>(max_wait->count), "0 or more");
  own.clock().check_unit(*max_wait, own.now.value_or(0));
  // A window of true seconds may well pass through numbers that look like days.
  if (max_wait->unit && !own.times().unit && own.live > 0 && !own.window) {
    const event_clock clock = own.clock();
    clock.check_unit(*max_wait, clock.time_at(earliest_from(own.log.view, own.cutoff)),
                     own.now.value_or(0));
  }
  return own.clock().shift(*max_wait);
}

void check_direction(arc_direction direction) {
  if (direction > arc_direction::both)
    throw invalid_input("`direction` is none of out, in and both");
}

}  // namespace VESPID_BACKEND
}  // namespace vespid::detail::events
