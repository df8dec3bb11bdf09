#include <vespid/parallel/message.hpp>

#include <fmt/core.h>

#include <ostream>
#include <utility>

#include <vespid/parallel/compose.hpp>

namespace vespid {

message::option::option(std::string called) : name(std::move(called)) {}
message::option::option(std::string called, bool flag)
    : name(std::move(called)), type(kind::flag), value(flag ? "true" : "false") {}
message::option::option(std::string called, std::uint64_t number)
    : name(std::move(called)), type(kind::number), value(std::to_string(number)) {}
message::option::option(std::string called, std::string text)
    : name(std::move(called)), type(kind::text), value(std::move(text)) {}
message::option::option(std::string called, const char* text)
    : option(std::move(called), std::string(text)) {}
message::option::option(std::string called, std::string entry_key, std::string text)
    : name(std::move(called)),
      type(kind::entry),
      key(std::move(entry_key)),
      value(std::move(text)) {}

message::message(std::string text) {
  if (!text.empty()) parts_.emplace_back(std::move(text));
}
message::message(option named) : parts_{std::move(named)} {}
message::message(vertex named) : parts_{std::move(named)} {}
message::message(place named) : parts_{std::move(named)} {}

std::optional<message::place> message::where() const {
  for (const part& next : parts_) {
    if (const auto* named = std::get_if<place>(&next)) return *named;
  }
  return std::nullopt;
}

std::vector<message::option> message::options() const {
  std::vector<option> all;
  for (const part& next : parts_) {
    if (const auto* named = std::get_if<option>(&next)) all.push_back(*named);
  }
  return all;
}

std::string message::text() const {
  return text([](const option& named) {
    if (named.type == option::kind::bare) return fmt::format("`{}`", named.name);
    if (named.type != option::kind::entry) return fmt::format("`{} = {}`", named.name, named.value);
    return fmt::format("`{}[\"{}\"] = {}`", named.name, named.key, named.value);
  });
}

std::string message::text(const std::function<std::string(const option&)>& word) const {
  std::string all;
  for (const part& next : parts_) {
    if (const auto* named = std::get_if<option>(&next)) {
      all += word(*named);
    } else if (const auto* v = std::get_if<vertex>(&next)) {
      all += v->label.empty() ? std::to_string(v->id) : v->label;
    } else if (const auto* at = std::get_if<place>(&next)) {
      all += at->line == 0 ? at->file : fmt::format("{}: line {}", at->file, at->line);
    } else {
      all += std::get<std::string>(next);
    }
  }
  return all;
}

message message::labelled(const std::function<std::string(std::uint32_t)>& label_of) const {
  message copy = *this;
  for (part& next : copy.parts_) {
    if (auto* v = std::get_if<vertex>(&next)) v->label = label_of(v->id);
  }
  return copy;
}

message& message::operator+=(const message& more) {
  for (part& next : std::vector(more.parts_)) {  // A copy, since `more` may be this message.
    auto* const last = parts_.empty() ? nullptr : std::get_if<std::string>(&parts_.back());
    if (last != nullptr && std::holds_alternative<std::string>(next)) {
      *last += std::get<std::string>(next);
    } else {
      parts_.push_back(std::move(next));
    }
  }
  return *this;
}

std::ostream& operator<<(std::ostream& out, const message& said) { return out << said.text(); }

// Only the pattern is searched for braces, so nothing in a value can be taken for a field.
message detail::compose_fields(fmt::string_view pattern, fmt::format_args values,
                               std::span<const std::optional<message>> parts) {
  message whole;
  std::string_view rest(pattern.data(), pattern.size());
  std::size_t fields = 0;
  for (std::size_t brace = 0; (brace = rest.find_first_of("{}")) != std::string_view::npos;) {
    if (rest[brace + 1] == rest[brace]) {
      whole += rest.substr(0, brace + 1);
      rest.remove_prefix(brace + 2);
      continue;
    }
    const std::size_t spec = rest.find_first_of(":}", brace);
    const std::size_t end = rest.find('}', spec) + 1;
    const std::string number(rest.substr(brace + 1, spec - brace - 1));
    const std::size_t index = number.empty() ? fields++ : std::stoul(number);
    const std::string field = fmt::format("{{{}{}", index, rest.substr(spec, end - spec));
    whole += rest.substr(0, brace);
    whole += parts[index].value_or(fmt::vformat(field, values));
    rest.remove_prefix(end);
  }
  return whole + rest;
}

}  // namespace vespid
