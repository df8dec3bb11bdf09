// The exceptions that Vespid throws. The library never prints and never exits.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>

#include <vespid/parallel/message.hpp>

namespace vespid {

/// The base of every exception that Vespid throws. The standard library's bad_alloc passes through.
class error : public std::runtime_error {
 public:
  explicit error(vespid::message said) : std::runtime_error("") { set_message(std::move(said)); }

  /// With the file and line that it is about, and the options that would resolve it.
  [[nodiscard]] const vespid::message& message() const noexcept { return said_->first; }
  [[nodiscard]] const char* what() const noexcept override { return said_->second.c_str(); }

  /// Lets a handler add what it knows and then `throw;`, which keeps the type and the fields.
  void set_message(vespid::message said) {
    std::string text = said.text();
    said_ = std::make_shared<const wording>(std::move(said), std::move(text));
  }

  // Copying does not throw, and there is no moved-from error without a message.
  error(const error&) noexcept = default;
  error& operator=(const error&) noexcept = default;
  ~error() override = default;

 private:
  using wording = std::pair<vespid::message, std::string>;
  std::shared_ptr<const wording> said_;
};

/// An argument, or the data in it, breaks a documented rule. Nothing was changed.
class invalid_input : public error {
 public:
  using error::error;
};

/// The device is full, or a graph has reached its memory limit. Nothing was changed.
class out_of_memory : public error {
 public:
  using error::error;
};

/// The operating system would not open, read or write a file.
class file_error : public error {
 public:
  /// `number` is an errno, and `said` has the file as a place.
  file_error(int number, vespid::message said)
      : error(std::move(said)), code(number, std::generic_category()) {}

  [[nodiscard]] std::string file() const {
    return message().where().value_or(vespid::message::place{}).file;
  }

  std::error_code code;
};

/// A device is missing, or its driver reported a fault.
class device_error : public error {
 public:
  using error::error;
};

}  // namespace vespid
