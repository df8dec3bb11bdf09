// The exceptions that Vespid throws. The library never prints and never exits.
#pragma once

#include <stdexcept>

namespace vespid {

/// The base of every exception that Vespid throws. The standard library's bad_alloc passes through.
class error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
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

/// A device is missing, or its driver reported a fault.
class device_error : public error {
 public:
  using error::error;
};

}  // namespace vespid
