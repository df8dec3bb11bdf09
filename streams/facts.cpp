#include <vespid/streams/facts.hpp>

#include <algorithm>
#include <cmath>

#include <vespid/datasets/detail/labels/label_text.hpp>
#include <vespid/datasets/detail/text/fields.hpp>
#include <vespid/parallel/compose.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid {

const fact::value_type& value_of(const facts& all, std::string_view key) {
  const auto found = std::ranges::find(all, key, &fact::key);
  if (found == all.end()) throw invalid_input(compose("there is no fact named {}", key));
  return found->value;
}

fact::value_type time_value(exact_time time) {
  if (time != std::floor(time) || time < -0x1p63 || time >= 0x1p64) {
    return static_cast<double>(time);
  }
  if (time < 0) return static_cast<std::int64_t>(time);
  return static_cast<std::uint64_t>(time);
}

fact::value_type label_value(const std::string& label, const vertex_labels& labels) {
  bool is_number = labels.numeric() && detail::is_integer(label);
  if (const auto& listed = labels.numbers(); listed && !listed->empty()) {
    is_number = std::ranges::binary_search(*listed, labels.find(label).value_or(no_vertex));
  }
  if (!is_number) return label;
  if (const auto number = detail::parse_number<std::uint64_t>(label)) return *number;
  if (const auto number = detail::parse_number<std::int64_t>(label)) return *number;
  return label;
}

}  // namespace vespid
