// How far a stream has been read, and a way to know the same stream again.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <vespid/graph/time.hpp>
#include <vespid/parallel/detail/arithmetic.hpp>

namespace vespid::detail {

/// A hash of a sequence of values. Checkpoints hold these, so it never changes.
struct digest {
  std::uint64_t value = 0;

  void add_word(std::uint64_t word) { value = mix(value ^ word); }
  void add_number(double number) { add_word(std::bit_cast<std::uint64_t>(number)); }
  void add_text(std::string_view text) {
    add_word(text.size());
    for (std::size_t at = 0; at < text.size(); at += sizeof(std::uint64_t)) {
      std::uint64_t word = 0;
      std::memcpy(&word, text.data() + at, std::min(sizeof word, text.size() - at));
      add_word(word);
    }
  }

  friend bool operator==(digest, digest) = default;
};

/// Checkpoints hold these numbers.
enum class record_order : std::uint8_t {
  as_given,
  by_rounded_time,  ///< As doubles have them, which is how version 1 checkpoints were sorted.
  by_time,
};

/// A record from which a resumed stream can be fed again, and what came before that record.
struct restart_point {
  std::string position;  ///< The caller's own, such as a queue's offset.
  std::uint64_t records = 0;
  digest of_records;
  exact_time latest_time = 0;
};

/// The place after a batch. It counts records and not bytes, so it holds for the same stream in any
/// compression, from a file or a pipe, and after lines have been added to its end.
struct stream_place {
  std::uint64_t batch = 0;
  std::uint64_t records = 0;
  std::uint64_t late_records = 0;
  record_order order = record_order::as_given;

  digest of_records;
  /// What that was after 1, 2, 4, 8... records, so that another stream is soon found out.
  std::vector<digest> milestones;

  std::optional<restart_point> restart;  ///< Only if the records have positions.
  exact_time first_time = 0;  ///< Where the steps began. It is saved only with a restart point.
};

}  // namespace vespid::detail
