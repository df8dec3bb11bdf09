// What an error or a notice says. Options, vertices and places in files stay apart from the text
// around them, so that a front end can word them for its own users and need not parse anything.
#pragma once

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace vespid {

class message {
 public:
  /// An option that the message names, and perhaps a value to give it.
  struct option {
    enum class kind : std::uint8_t { bare, flag, number, text, entry };

    explicit option(std::string called);
    option(std::string called, bool flag);
    option(std::string called, std::uint64_t number);
    option(std::string called, std::string text);
    option(std::string called, const char* text);
    /// One entry of an option that is a map, as `column_types` is.
    option(std::string called, std::string entry_key, std::string text);

    std::string name;  ///< As the library's structs have it, such as "time_unit".
    kind type = kind::bare;
    std::string key;
    std::string value;  ///< A flag's is "true" or "false".

    bool operator==(const option&) const = default;
  };

  struct vertex {
    std::uint32_t id = 0;  ///< In the graph.
    std::string label;     ///< If not empty, it is shown in place of the id.

    bool operator==(const vertex&) const = default;
  };

  struct place {
    std::string file;
    std::uint64_t line = 0;  ///< From 1. Zero stands for the whole file.

    bool operator==(const place&) const = default;
  };

  using part = std::variant<std::string, option, vertex, place>;

  message() = default;
  // NOLINTBEGIN(*-explicit-*): a message is written and read as a string is.
  message(std::string text);
  message(std::string_view text) : message(std::string(text)) {}
  message(const char* text) : message(std::string(text)) {}
  message(option named);
  message(vertex named);
  message(place named);
  operator std::string() const { return text(); }
  // NOLINTEND(*-explicit-*)

  [[nodiscard]] bool empty() const { return parts_.empty(); }
  [[nodiscard]] const std::vector<part>& parts() const { return parts_; }
  /// The first file that it names, with the line.
  [[nodiscard]] std::optional<place> where() const;
  [[nodiscard]] std::vector<option> options() const;

  /// For a C++ user: an option reads as `format = metis`.
  [[nodiscard]] std::string text() const;
  /// For a front end that has its own way to give an option.
  [[nodiscard]] std::string text(const std::function<std::string(const option&)>& word) const;
  /// The same message, with label_of(id) as each vertex's label.
  [[nodiscard]] message labelled(const std::function<std::string(std::uint32_t)>& label_of) const;

  message& operator+=(const message& more);
  friend message operator+(message start, const message& more) { return start += more; }
  bool operator==(const message&) const = default;
  friend std::ostream& operator<<(std::ostream& out, const message& said);

 private:
  std::vector<part> parts_;  // No text is empty, and no two texts are neighbours.
};

}  // namespace vespid
