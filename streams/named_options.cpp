#include <vespid/streams/named_options.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include <vespid/datasets/detail/text/fields.hpp>
#include <vespid/parallel/compose.hpp>

namespace vespid {
namespace {

struct size_unit {
  std::string_view names;
  double worth;
};

// A number, perhaps with one of the units after it.
std::optional<double> parse_quantity(std::string_view text,
                                     std::initializer_list<size_unit> units) {
  const std::size_t digits = text.find_last_of("0123456789.") + 1;
  const std::optional<double> count = detail::parse_number<double>(text.substr(0, digits));
  const std::string_view name = detail::trim(text.substr(digits));
  if (!count || name.empty()) return count;
  for (const size_unit& known : units) {
    if (detail::is_one_of(name, known.names)) return *count * known.worth;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> named_options::text(std::string_view name) const {
  const auto found = texts.find(name);
  return found == texts.end() ? std::nullopt : std::optional(found->second);
}

std::optional<bool> named_options::flag(std::string_view name) const {
  const std::optional<std::string> given = text(name);
  if (given && given != "true" && given != "false") refuse(name, "true or false");
  return given ? std::optional(given == "true") : std::nullopt;
}

std::vector<std::string> named_options::list(std::string_view name) const {
  std::vector<std::string> items;
  const std::optional<std::string> given = text(name);
  for (std::size_t start = 0; given && start <= given->size();) {
    const std::size_t end = std::min(given->find(',', start), given->size());
    items.emplace_back(detail::trim(std::string_view(*given).substr(start, end - start)));
    start = end + 1;
  }
  return items;
}

std::optional<std::uint64_t> named_options::whole_number(std::string_view name, std::uint64_t least,
                                                         std::uint64_t most) const {
  const std::optional<std::string> given = text(name);
  if (!given) return std::nullopt;
  const auto value = detail::parse_number<std::uint64_t>(*given);
  if (!value || *value < least || *value > most) {
    refuse(name, fmt::format("a whole number from {} to {}", least, most));
  }
  return value;
}

std::optional<std::uint32_t> named_options::count(std::string_view name) const {
  return whole_number(name, 1, std::numeric_limits<std::uint32_t>::max());
}

std::optional<double> named_options::number(std::string_view name) const {
  const std::optional<std::string> given = text(name);
  if (!given) return std::nullopt;
  const double value = detail::parse_number<double>(*given).value_or(-1);
  if (!std::isfinite(value) || value < 0) refuse(name, "a number that is not negative");
  return value;
}

std::optional<std::uint64_t> named_options::size(std::string_view name) const {
  const std::optional<std::string> given = text(name);
  if (!given) return std::nullopt;
  const double bytes = parse_quantity(*given, {{.names = "b", .worth = 1},
                                               {.names = "k kb kib", .worth = 0x1p10},
                                               {.names = "m mb mib", .worth = 0x1p20},
                                               {.names = "g gb gib", .worth = 0x1p30},
                                               {.names = "t tb tib", .worth = 0x1p40}})
                           .value_or(0);
  if (!(bytes >= 1 && bytes < 0x1p63)) refuse(name, "a size such as 512M or 1.5G");
  return static_cast<std::uint64_t>(bytes);
}

std::optional<time_length> named_options::duration(std::string_view name) const {
  const std::optional<std::string> given = text(name);
  if (!given) return std::nullopt;
  std::string plain = detail::lower_case(*given);
  std::erase(plain, ' ');
  if (plain.ends_with("min")) plain.resize(plain.size() - 2);
  const time_length length = time_length::parse(plain).value_or(0);
  // A capital M is as likely to mean months.
  if (!std::isfinite(length.count) || length.count <= 0 || given->ends_with('M')) {
    refuse(name, "a positive number, or a length of time such as 250ms, 30m, 12h, 7d or 2w");
  }
  return length;
}

std::optional<arc_direction> named_options::direction() const {
  const std::optional<std::string> given = text("direction");
  if (!given) return std::nullopt;
  if (given == "out") return arc_direction::out;
  if (given == "in") return arc_direction::in;
  if (given != "both") refuse("direction", "out, in or both");
  return arc_direction::both;
}

std::vector<double> named_options::for_vertices(std::string_view name,
                                                const vertex_labels& labels) const {
  const auto found = vertex_values.find(name);
  if (found == vertex_values.end()) return {};
  if (const auto* in_order = std::get_if<std::vector<double>>(&found->second)) return *in_order;
  std::vector<double> values(labels.size());
  for (const auto& [label, value] : std::get<std::map<std::string, double>>(found->second)) {
    const std::optional<vertex_id> v = labels.find(label);
    if (!v) {
      throw invalid_input(compose("{} has {}, which is not a vertex of the graph",
                                  option(std::string(name)), detail::quote(label)));
    }
    values[*v] = value;
  }
  return values;
}

void named_options::refuse(std::string_view name, std::string_view expected) const {
  throw bad_option(compose("{} takes {}, not {}", option(std::string(name)), expected,
                           detail::quote(text(name).value_or(""))));
}

void named_options::refuse_together(std::string_view first, std::string_view second) const {
  if (!has(first) || !has(second)) return;
  throw bad_option(compose("{} and {} cannot go together", option(std::string(first)),
                           option(std::string(second))));
}

}  // namespace vespid
