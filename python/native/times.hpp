// Times between Python's numbers and arrays, and the library.
#pragma once

#include <nanobind/stl/variant.h>

#include <vespid/datasets/detail/text/values.hpp>
#include <vespid/graph/time_span.hpp>

#include "bindings.hpp"

namespace vespid::python {

using number = std::variant<std::int64_t, double>;

inline number as_number(exact_time time) {
  if (const auto whole = detail::as_whole(time)) return *whole;
  return static_cast<double>(time);
}

inline std::optional<number> as_number(std::optional<exact_time> time) {
  return time ? std::optional(as_number(*time)) : std::nullopt;
}

inline std::optional<exact_time> as_time(const std::optional<number>& time) {
  if (!time) return std::nullopt;
  return std::visit([](auto value) { return static_cast<exact_time>(value); }, *time);
}

inline time_span as_times(const std::optional<array>& times) {
  if (!times) return {};
  switch (times->type()) {
    case element::int32:
      return times->as<std::int32_t>();
    case element::int64:
      return times->as<std::int64_t>();
    case element::uint32:
      return times->as<std::uint32_t>();
    case element::uint64:
      return times->as<std::uint64_t>();
    case element::float32:
      return times->as<float>();
    default:
      return times->as<double>();
  }
}

}  // namespace vespid::python
