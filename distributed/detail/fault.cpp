#include <vespid/distributed/detail/fault.hpp>

#include <algorithm>
#include <exception>
#include <functional>
#include <new>
#include <span>
#include <string>

#include <vespid/parallel/compose.hpp>

namespace vespid::detail {
namespace {

enum part_alternative : std::uint8_t { text_part, option_part, vertex_part, place_part };

}  // namespace

fault fault::current() noexcept {
  fault found;
  try {
    throw;
  } catch (const unknown_vertex& problem) {
    found = {type::vertex, problem.message()};
    found.source_ = problem.vertex;
  } catch (const bad_weight& problem) {
    found = {type::weight, problem.message()};
    found.source_ = problem.source;
    found.target_ = problem.target;
    found.weight_ = problem.weight;
  } catch (const repeated_edge& problem) {
    found = {type::repeat, problem.message()};
    found.source_ = problem.source;
    found.target_ = problem.target;
  } catch (const file_error& problem) {
    found = {type::file, problem.message()};
    found.errno_ = problem.code.value();
  } catch (const invalid_input& problem) {
    found = {type::input, problem.message()};
  } catch (const out_of_memory& problem) {
    found = {type::memory, problem.message()};
  } catch (const device_error& problem) {
    found = {type::device, problem.message()};
  } catch (const error& problem) {
    found = {type::other, problem.message()};
  } catch (const std::bad_alloc&) {
    found = {type::memory, std::string_view("the host is out of memory")};
  } catch (const std::exception& problem) {
    found = {type::other, std::string_view(problem.what())};
  } catch (...) {
    found = {type::other, std::string_view("an exception of an unknown type was thrown")};
  }
  return found;
}

fault::fault(type kind, std::string_view text) : type_(kind) { add(text_part, 0, {text}); }

fault::fault(type kind, const message& said) : type_(kind) {
  for (const message::part& next : said.parts()) {
    if (const auto* named = std::get_if<option>(&next)) {
      add(option_part, static_cast<std::uint64_t>(named->type),
          {named->name, named->key, named->value});
    } else if (const auto* v = std::get_if<message::vertex>(&next)) {
      add(vertex_part, v->id, {v->label});
    } else if (const auto* at = std::get_if<message::place>(&next)) {
      add(place_part, at->line, {at->file});
    } else if (const auto* text = std::get_if<std::string>(&next)) {
      add(text_part, 0, {*text});
    }
  }
}

void fault::add(std::size_t alternative, std::uint64_t number,
                std::array<std::string_view, 3> texts) {
  if (num_parts_ == parts_.size() || num_letters_ == texts_.size()) return;
  stored_part& stored = parts_[num_parts_++];
  stored = {.alternative = alternative, .number = number};
  for (std::size_t i = 0; i < texts.size(); ++i) {
    stored.lengths[i] = texts[i].copy(texts_.data() + num_letters_, texts_.size() - num_letters_);
    num_letters_ += stored.lengths[i];
  }
}

message fault::restored_message() const {
  message said;
  std::string_view rest(texts_.data(), num_letters_);
  for (const stored_part& stored : std::span(parts_).first(num_parts_)) {
    std::array<std::string, 3> texts;
    for (std::size_t i = 0; i < texts.size(); ++i) {
      texts[i] = rest.substr(0, stored.lengths[i]);
      rest.remove_prefix(stored.lengths[i]);
    }
    if (stored.alternative == option_part) {
      option named(texts[0], texts[1], texts[2]);
      named.type = static_cast<option::kind>(stored.number);
      said += named;
    } else if (stored.alternative == vertex_part) {
      said += message::vertex{static_cast<vertex_id>(stored.number), texts[0]};
    } else if (stored.alternative == place_part) {
      said += message::place{texts[0], stored.number};
    } else {
      said += texts[0];
    }
  }
  return said;
}

std::uint64_t fault::fingerprint() const {
  std::uint64_t print = std::hash<std::string_view>{}({texts_.data(), num_letters_});
  for (const stored_part& stored : parts_) print = (print * 0x9E37'79B9'7F4A'7C15) + stored.number;
  return (print << 1) | 1;
}

void fault::raise() const {
  message said = restored_message();
  if (rank_ != nobody) said = compose("rank {}: {}", rank_, said);
  if (type_ == type::vertex) throw unknown_vertex(source_, said);
  if (type_ == type::weight) throw bad_weight(source_, target_, weight_, said);
  if (type_ == type::repeat) throw repeated_edge(source_, target_, said);
  if (type_ == type::file) throw file_error(errno_, said);
  if (type_ == type::input) throw invalid_input(said);
  if (type_ == type::memory) throw out_of_memory(said);
  if (type_ == type::device) throw device_error(said);
  throw error(said);
}

}  // namespace vespid::detail
