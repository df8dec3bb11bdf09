// An exception in a form that can be sent, and thrown again on another rank.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <exception>
#include <functional>
#include <new>
#include <string>
#include <string_view>

#include <vespid/parallel/error.hpp>

namespace vespid::detail {

class fault {
 public:
  /// The exception that is being handled. It allocates nothing, since memory may be the cause.
  static fault current() noexcept {
    try {
      throw;
    } catch (const invalid_input& problem) {
      return {type::input, problem.what()};
    } catch (const out_of_memory& problem) {
      return {type::memory, problem.what()};
    } catch (const device_error& problem) {
      return {type::device, problem.what()};
    } catch (const std::bad_alloc&) {
      return {type::memory, "the host is out of memory"};
    } catch (const std::exception& problem) {
      return {type::other, problem.what()};
    } catch (...) {
      return {type::other, "an exception of an unknown type was thrown"};
    }
  }

  fault() = default;

  /// Never zero.
  [[nodiscard]] std::uint64_t fingerprint() const {
    return std::hash<std::string_view>{}(message_.data()) | 1;
  }

  /// For a fault that is not the same on all ranks.
  void blame(std::uint32_t rank) { rank_ = rank; }

  [[noreturn]] void raise() const {
    const std::string message =
        (rank_ == nobody ? "" : "rank " + std::to_string(rank_) + ": ") + message_.data();
    if (type_ == type::input) throw invalid_input(message);
    if (type_ == type::memory) throw out_of_memory(message);
    if (type_ == type::device) throw device_error(message);
    throw error(message);
  }

 private:
  enum class type : std::uint8_t { other, input, memory, device };
  static constexpr std::uint32_t nobody = ~0U;

  fault(type kind, std::string_view message) : type_(kind) {
    std::ranges::copy(message.substr(0, message_.size() - 1), message_.begin());
  }

  type type_ = type::other;
  std::uint32_t rank_ = nobody;
  std::array<char, 4096> message_{};
};

}  // namespace vespid::detail
