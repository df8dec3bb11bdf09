// An exception in a form that can be sent as bytes, and thrown again on another rank with its type,
// its fields and the parts of its message.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <vespid/graph/errors.hpp>

namespace vespid::detail {

class fault {
 public:
  /// The exception that is being handled. It allocates nothing, since memory may be the cause.
  static fault current() noexcept;

  fault() = default;

  /// Never zero.
  [[nodiscard]] std::uint64_t fingerprint() const;

  /// For a fault that is not the same on all ranks.
  void blame(std::uint32_t rank) { rank_ = rank; }

  [[noreturn]] void raise() const;

 private:
  enum class type : std::uint8_t { other, input, memory, device, file, vertex, weight, repeat };
  static constexpr std::uint32_t nobody = ~0U;

  /// The texts of a message's part lie one after another in `texts_`.
  struct stored_part {
    std::size_t alternative = 0;  ///< Of message::part.
    std::uint64_t number = 0;     ///< An option's kind, a vertex's id or a line.
    std::array<std::size_t, 3> lengths{};
  };

  fault(type kind, std::string_view text);
  fault(type kind, const message& said);
  /// What does not fit is cut off.
  void add(std::size_t alternative, std::uint64_t number, std::array<std::string_view, 3> texts);
  [[nodiscard]] message restored_message() const;

  type type_ = type::other;
  std::uint32_t rank_ = nobody;
  vertex_id source_ = 0;  // Or the one vertex.
  vertex_id target_ = 0;
  double weight_ = 0;
  int errno_ = 0;
  std::size_t num_parts_ = 0;
  std::size_t num_letters_ = 0;
  std::array<stored_part, 32> parts_{};
  std::array<char, 4096> texts_{};
};

}  // namespace vespid::detail
