// Makes a message as fmt::format makes a string. Kernel sources cannot include it, since nvcc does
// not compile fmt; they join a message's parts with +.
#pragma once

#include <fmt/core.h>

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>

#include <vespid/parallel/message.hpp>

namespace vespid {

using option = message::option;

namespace detail {

template <class T>
inline constexpr bool stays_part =
    std::is_same_v<T, message> || std::is_same_v<T, message::option> ||
    std::is_same_v<T, message::vertex> || std::is_same_v<T, message::place>;

template <class T>
std::optional<message> as_part(const T& value) {
  if constexpr (stays_part<T>) return message(value);
  return std::nullopt;
}

/// What fmt is given: an empty text stands in for a part.
template <class T>
const auto& as_formatted(const T& value) {
  if constexpr (stays_part<T>) {
    static constexpr std::string_view nothing;
    return nothing;
  } else {
    return value;
  }
}

message compose_fields(fmt::string_view pattern, fmt::format_args values,
                       std::span<const std::optional<message>> parts);

}  // namespace detail

/// Checked against the values at compile time. A field may not hold another, as `{:{}}` does.
template <class... Values>
using message_pattern =
    fmt::format_string<std::conditional_t<detail::stays_part<Values>, std::string_view,
                                          std::decay_t<const Values>>...>;

/// Options, vertices, places and other messages among the values stay parts of the result:
///
///     compose("if it is METIS, give {}", option("format", "metis"))
template <class... Values>
message compose(message_pattern<Values...> pattern, const Values&... values) {
  const std::array<std::optional<message>, sizeof...(Values)> parts{detail::as_part(values)...};
  return detail::compose_fields(pattern, fmt::make_format_args(detail::as_formatted(values)...),
                                parts);
}

}  // namespace vespid
