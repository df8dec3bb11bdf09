#include <vespid/datasets/detail/text/values.hpp>

#include <algorithm>

namespace vespid::detail {
namespace {

void refuse_grouping(const lines& in, std::string_view text, char mark) {
  if (!may_group_thousands(text, mark)) return;
  in.fail(
      "the '{}' in {} could mark decimals or thousands; save numbers with a decimal point "
      "and no grouping",
      mark, quote(text));
}

}  // namespace

std::optional<double> parse_with_comma(std::string_view text) {
  std::string dotted(text);
  std::ranges::replace(dotted, ',', '.');
  return parse_number<double>(dotted);
}

// "0,5" and "12,25" are fractions, but "1,234" is one only in some countries.
bool may_group_thousands(std::string_view text, char mark) {
  const double size = std::abs(parse_with_comma(text).value_or(0));
  return text.size() > 4 && text[text.size() - 4] == mark && size >= 1 && size < 1000;
}

std::optional<double> parse_decimal_comma(const lines& in, std::string_view text) {
  refuse_grouping(in, text, ',');
  return is_surely_decimal_comma(text) ? parse_with_comma(text) : std::nullopt;
}

vertex_id take_vertex_count(const lines& in, fields& line, std::string_view what) {
  const auto count = take_number<std::uint64_t>(in, line, what);
  if (count > no_vertex) in.fail("{} vertices are too many; the limit is {}", count, no_vertex);
  return static_cast<vertex_id>(count);
}

bool is_surely_decimal_comma(std::string_view text) {
  return text.find(',') != std::string_view::npos && parse_with_comma(text) &&
         !may_group_thousands(text, ',');
}

double comma_weight_from(const lines& in, std::string_view text) {
  refuse_grouping(in, text, '.');
  const std::optional<double> weight = parse_with_comma(text);
  return weight && !std::isnan(*weight) ? *weight : unusual_weight(in, text);
}

double unusual_weight(const lines& in, std::string_view text) {
  if (const auto weight = parse_decimal_comma(in, text)) return *weight;
  if (text.empty())
    in.fail("the weight is missing; {} ignores weights", option("unweighted", true));
  in.fail("the weight {} is not a number such as 12 or 1.5e3; {} ignores weights", quote(text),
          option("unweighted", true));
}

void check_vertices(const text_file& file, const declared_size& size, const read_options& options) {
  const std::uint64_t touched = 2 * std::min<std::uint64_t>(size.records, size.vertices);
  if (size.vertices <= touched || size.vertices - touched <= options.max_isolated) return;
  file.fail(size.line,
            "the header declares {} vertices, far more than the file's edges could touch; if "
            "that is right, give {}",
            size.vertices, option("max_isolated", std::uint64_t{size.vertices}));
}

void check_records(text_file& file, const declared_size& size, std::uint64_t found,
                   std::string_view record_name) {
  if (found < size.records) {
    file.fail(file.lines_taken(),
              "the file ends after {} of the {} {} that line {} declares; is it cut off?", found,
              size.records, record_name, size.line);
  }
  if (found > size.records) {
    file.fail(size.line, "the header declares {} {}, but the file has {}", size.records,
              record_name, found);
  }
  // A file that is cut off inside its last number still has the declared number of records.
  if (found > 0 && file.ends_within_line()) {
    file.note(file.lines_taken(),
              "it has no line end; if the file is cut off, so is its last value");
  }
}

}  // namespace vespid::detail
