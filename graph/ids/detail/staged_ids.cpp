#include <vespid/graph/ids/detail/staged_ids.hpp>

#include <fmt/core.h>

#include <utility>

#include <vespid/graph/ids/id_map.hpp>
#include <vespid/parallel/error.hpp>

namespace vespid::detail::id_mapping {
namespace {

const char* plural_of(id_kind kind) { return kind == id_kind::text ? "texts" : "numbers"; }

column_ref in_place(const id_column& ids) {
  return {.values = ids.values().data(),
          .is_wide = ids.width() == sizeof(std::int64_t),
          .bytes = ids.bytes().data(),
          .end_byte = std::ssize(ids.bytes())};
}

}  // namespace

staged_ids::staged_ids(id_kind kind, device where, const id_column& sources,
                       const id_column& targets, std::span<const update_kind> kinds)
    : sources_(sources), targets_(targets), copies_(where) {
  for (const id_column& ids : {sources, targets}) {
    if (ids.size() > 0 && ids.kind() != kind) {
      throw invalid_input(fmt::format("the ids are {}, but the id map holds {}",
                                      plural_of(ids.kind()), plural_of(kind)));
    }
  }
  if (!kinds.empty()) {
    require_length("targets", targets.size(), sources.size());
    require_length("kinds", kinds.size(), sources.size());
  }
  const std::size_t count = sources.size() + targets.size();
  if (count > id_map::max_rows) {
    throw invalid_input(
        fmt::format("there are {} ids, and one call takes at most {}", count, id_map::max_rows));
  }
  rows_ = {.sources = bring(sources),
           .targets = bring(targets),
           .kinds = copies_.bring(kinds).data(),
           .first_target = static_cast<std::uint32_t>(sources.size()),
           .count = static_cast<std::uint32_t>(count)};
}

column_ref staged_ids::bring(const id_column& ids) {
  if (ids.size() == 0) return {};
  column_ref column = in_place(ids);
  // A slice of a long column shares all of its bytes, of which only a stretch needs to be copied.
  if (ids.kind() == id_kind::text && device_holding(column.values) == device::cpu()) {
    const std::int64_t first = column.value(0);
    const std::int64_t end = column.value(ids.size());
    if (0 <= first && first <= end && end <= column.end_byte) {
      column.first_byte = first;
      column.end_byte = end;
    }
  }
  const auto used = ids.bytes().first(column.end_byte).subspan(column.first_byte);
  column.values = copies_.bring(ids.values()).data();
  column.bytes = copies_.bring(used).data();
  return column;
}

void staged_ids::refuse(std::size_t row) const {
  const bool is_source = row < rows_.first_target;
  const id_column& ids = is_source ? sources_ : targets_;
  const std::size_t index = rows_.index_of(row);
  const device_array<std::byte> offsets(device::cpu(),
                                        ids.values().subspan(index * ids.width(), 2 * ids.width()));
  column_ref pair = in_place(ids);
  pair.values = offsets.data();
  const std::int64_t begin = pair.value(0);
  const std::int64_t end = pair.value(1);

  const char* const noun = targets_.size() == 0 ? "id" : (is_source ? "source" : "target");
  if (begin < 0 || begin > pair.end_byte || end > pair.end_byte) {
    throw invalid_input(fmt::format("{} {} has the offsets {} and {}, which overrun the {} bytes",
                                    noun, index, begin, end, pair.end_byte));
  }
  if (end > begin && std::cmp_greater(end - begin, max_id_length)) {
    throw invalid_input(fmt::format("{} {} has {} bytes, and an id may have at most {}", noun,
                                    index, end - begin, max_id_length));
  }
  throw invalid_input(fmt::format("the offsets go backwards at {} {} or after it", noun, index));
}

}  // namespace vespid::detail::id_mapping
