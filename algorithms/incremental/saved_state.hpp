// What an incremental object needs, beside its graph, to go on exactly as another would have.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include <vespid/parallel/device_array.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid {

/// Checkpoints hold these bytes, so docs/storage.md has their format. An empty state is none.
struct saved_state {
  std::string bytes;
};

namespace detail {

/// A state begins with one of these, as a word of 8 bytes.
enum class state_kind : std::uint8_t { components = 1, communities, pagerank };

class state_writer {
 public:
  explicit state_writer(state_kind kind) { write(static_cast<std::uint64_t>(kind)); }

  template <class T>
  void write(const T& value) {
    state.bytes.append(reinterpret_cast<const char*>(&value), sizeof(T));
  }
  template <class T>
  void write(const device_array<T>& array) {
    write(std::uint64_t{array.size()});
    const std::vector<T> values = array.to_host();
    state.bytes.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
  }

  saved_state state;
};

/// Throws invalid_input if the state is of another kind, or ends early.
class state_reader {
 public:
  state_reader(const saved_state& state, state_kind kind) : rest_(state.bytes) {
    require(read<std::uint64_t>() == static_cast<std::uint64_t>(kind));
  }

  template <class T>
  T read() {
    T value;
    take(&value, sizeof(T));
    return value;
  }
  template <class T>
  device_array<T> read_array(device where) {
    const auto size = read<std::uint64_t>();
    require(size <= rest_.size() / sizeof(T));
    std::vector<T> values(size);
    if (size > 0) take(values.data(), size * sizeof(T));
    return {where, values};
  }

 private:
  static void require(bool holds) {
    if (!holds) throw invalid_input("the saved state is cut off, or is another algorithm's");
  }
  void take(void* to, std::size_t bytes) {
    require(bytes <= rest_.size());
    std::memcpy(to, rest_.data(), bytes);
    rest_.remove_prefix(bytes);
  }

  std::string_view rest_;
};

}  // namespace detail
}  // namespace vespid
