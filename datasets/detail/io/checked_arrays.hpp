// What Vespid's binary files are made of: a signature, a version, and then arrays as they lie in
// memory, each with its length and a checksum. docs/storage.md gives the layout.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <vespid/datasets/detail/io/byte_source.hpp>
#include <vespid/datasets/output_file.hpp>
#include <vespid/parallel/compose.hpp>
#include <vespid/parallel/detail/arithmetic.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail {

static_assert(std::endian::native == std::endian::little);

struct array_format {
  std::string_view name;
  std::string_view signature;
  std::uint64_t version;  ///< The one that is written. All from 1 up to it are read.
};

// mix is a bijection, so a change within any one word always changes the sum.
class checksum {
 public:
  /// So many bytes are summed while they are still in the cache.
  static constexpr std::size_t stretch = std::size_t{1} << 18;

  explicit checksum(std::uint64_t array_number) : place_(mix(array_number)) {}

  // Only the last call may end within a word.
  void add(std::string_view bytes) {
    std::uint64_t place = place_;
    std::uint64_t sum = sum_;
    const auto add_word = [&](std::size_t at, std::size_t size) {
      std::uint64_t value = 0;
      std::memcpy(&value, bytes.data() + at, size);
      sum += mix(value ^ place);
      place += 0x9E3779B97F4A7C15ULL;
    };
    const std::size_t rest = bytes.size() % sizeof(std::uint64_t);
    for (std::size_t at = 0; at < bytes.size() - rest; at += sizeof(std::uint64_t))
      add_word(at, sizeof(std::uint64_t));
    if (rest > 0) add_word(bytes.size() - rest, rest);
    place_ = place;
    sum_ = sum;
  }
  [[nodiscard]] std::uint64_t value() const { return sum_; }

 private:
  std::uint64_t place_;
  std::uint64_t sum_ = 0;
};

template <class T>
std::string_view bytes_of(const T* values, std::size_t count) {
  return {reinterpret_cast<const char*>(values), count * sizeof(T)};
}

/// How a file holds an optional enumerator: 0 for none, and else one more than its value.
template <class Choice>
std::uint64_t stored_choice(std::optional<Choice> choice) {
  return choice ? static_cast<std::uint64_t>(*choice) + 1 : 0;
}

inline void expect_end_of_arrays(byte_source& source) {
  if (source.peek(1).empty()) return;
  throw invalid_input(
      compose("{} is damaged: it goes on past its end", message::place{source.name()}));
}

class array_writer {
 public:
  array_writer(output_file& out, const array_format& format) : out_(out) {
    out_.write(format.signature);
    write_one(format.version);
  }

  template <class Array>
  void write(const Array& values) {
    const std::string_view bytes = bytes_of(values.data(), values.size());
    write_word(bytes.size());
    write_word(~std::uint64_t{bytes.size()});
    checksum sum(arrays_++);
    for (std::size_t at = 0; at < bytes.size(); at += checksum::stretch) {
      sum.add(bytes.substr(at, checksum::stretch));
      out_.write(bytes.substr(at, checksum::stretch));
    }
    write_word(sum.value());
  }

  template <class T>
  void write_one(const T& value) {
    write(std::span(&value, 1));
  }

 private:
  void write_word(std::uint64_t value) { out_.write(bytes_of(&value, 1)); }

  output_file& out_;
  std::uint64_t arrays_ = 0;
};

class array_reader {
 public:
  array_reader(byte_source& source, const array_format& format) : source_(source) {
    std::string start(format.signature.size(), '\0');
    fill(start.data(), start.size());
    check(start == format.signature, fmt::format("it does not start as {} does", format.name));
    version_ = read_one<std::uint64_t>();
    if (version_ == 0 || version_ > format.version) {
      throw invalid_input(compose("{} has version {} of the format, and needs a newer Vespid",
                                  message::place{source.name()}, version_));
    }
  }

  [[nodiscard]] std::uint64_t version() const { return version_; }

  void check(bool holds, std::string_view otherwise) const {
    if (!holds)
      throw invalid_input(compose("{} is damaged: {}", message::place{source_.name()}, otherwise));
  }

  /// Of every `share.count` entries it keeps one.
  template <class Array>
  Array read(edge_share share = {}) {
    constexpr std::size_t width = sizeof(typename Array::value_type);
    const std::uint64_t size = read_word();
    check(read_word() == ~size && size % width == 0, "the length of an array is wrong");
    Array values;
    const std::uint64_t stored = std::min(size, source_.stored_size().value_or(0));
    values.reserve(std::min(stored, stored / share.count + 2 * checksum::stretch) / width);
    checksum sum(arrays_++);
    for (std::size_t done = 0; done < size / width; done += checksum::stretch / width) {
      const std::size_t kept = values.size();
      const std::size_t count =
          std::min<std::uint64_t>(checksum::stretch / width, (size / width) - done);
      values.resize(kept + count);
      fill(values.data() + kept, count);
      sum.add(bytes_of(values.data() + kept, count));
      if (share.count == 1) continue;
      std::size_t end = kept;
      for (std::size_t i = 0; i < count; ++i) {
        if ((done + i) % share.count == share.index) values[end++] = values[kept + i];
      }
      values.resize(end);
    }
    check(read_word() == sum.value(), "a checksum does not match");
    return values;
  }

  template <class T>
  T read_one() {
    const auto values = read<std::vector<T>>();
    check(values.size() == 1, "the length of an array is wrong");
    return values.front();
  }

 private:
  template <class T>
  void fill(T* values, std::size_t count) {
    const std::span<char> bytes(reinterpret_cast<char*>(values), count * sizeof(T));
    check(source_.fill(bytes) == bytes.size(), "it is cut off");
  }
  std::uint64_t read_word() {
    std::uint64_t value = 0;
    fill(&value, 1);
    return value;
  }

  byte_source& source_;
  std::uint64_t version_ = 0;
  std::uint64_t arrays_ = 0;
};

}  // namespace vespid::detail
