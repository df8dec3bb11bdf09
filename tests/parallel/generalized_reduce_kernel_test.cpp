#include <gtest/gtest.h>

#include <cstdint>
#include <vector>

#include <vespid/parallel/generalized_reduce.hpp>

#include "test_device.hpp"

namespace vespid::test {
namespace {

// Uses the record, its number, the finding and the notes, so that a mix-up of any shows.
struct mixing_step {
  struct finding {
    std::uint32_t row;
    float last;
  };

  std::uint32_t rows;
  std::uint32_t notes;

  [[nodiscard]] VESPID_HOST_DEVICE finding examine(record<float> x) const {
    for (std::uint32_t i = 0; i < notes; ++i) x.notes[i] = x[i % x.size] + i;
    const std::uint64_t hash = detail::mix(x.index);
    return {hash % 47 == 0 ? no_row : static_cast<std::uint32_t>(hash / 47 % rows), x[x.size - 1]};
  }
  [[nodiscard]] VESPID_HOST_DEVICE double value(record<float> x, finding found,
                                                std::uint32_t column) const {
    return x[column % x.size] / 3.0 + found.last + (notes > 0 ? x.notes[column % notes] : 0);
  }
};

struct shape {
  std::uint32_t width, rows, columns, notes;
  detail::copy_place on_a_warp;
};

using enum detail::copy_place;
constexpr shape shapes[] = {{1, 1, 1, 0, registers},  {6, 1, 4, 2, registers},
                            {2, 9, 0, 0, shared},     {3, 40, 1, 0, shared},
                            {16, 16, 16, 0, shared},  {10, 300, 3, 5, shared},
                            {190, 1, 70, 50, shared}, {200, 3, 33, 0, shared},
                            {4, 5000, 2, 1, global},  {12, 1, 1600, 40, global}};

std::vector<float> values_for(std::size_t count) {
  std::vector<float> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = static_cast<float>(detail::mix(i) % 9973) / 7;
  return values;
}

reduction_result<double> run(std::span<const float> values, const shape& s,
                             std::optional<std::size_t> max_memory = {}) {
  return generalized_reduce(
      record_set<float>(values, s.width, {test_device(), max_memory}),
      reduction_object<double>{.rows = s.rows, .columns = s.columns, .notes = s.notes},
      mixing_step{s.rows, s.notes});
}

void expect_sequential_result(std::size_t count, const shape& s) {
  const std::vector<float> values = values_for(count * s.width);
  const mixing_step step{s.rows, s.notes};
  std::vector<double> cells(s.rows * s.columns);
  std::vector<std::uint64_t> counts(s.rows);
  std::vector<double> notes(s.notes);
  for (std::size_t i = 0; i < count; ++i) {
    const record<float> x{&values[i * s.width], s.width, i, notes.data()};
    const auto found = step.examine(x);
    if (found.row == no_row) continue;
    ++counts[found.row];
    for (std::uint32_t c = 0; c < s.columns; ++c) {
      cells[found.row * s.columns + c] += step.value(x, found, c);
    }
  }
  const auto found = run(values, s);
  ASSERT_EQ(found.counts, counts);
  ASSERT_EQ(found.cells.size(), cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    ASSERT_NEAR(found.cells[i], cells[i], cells[i] * 1e-12) << "cell " << i;
  }
}

TEST(generalized_reduce, agrees_with_the_sequential_loop_in_every_placement) {
  for (const shape& s : shapes) {
    SCOPED_TRACE(s.width);
    EXPECT_EQ(detail::plan_reduction({s.rows, s.columns, s.width, s.notes, 8, 4, 8}, 32).copies,
              s.on_a_warp);
    for (const std::size_t count : {0, 1, 33, 2100}) expect_sequential_result(count, s);
  }
}

TEST(generalized_reduce, agrees_with_the_sequential_loop_when_every_group_has_work) {
  expect_sequential_result(runs_slowly() ? 5000 : 600'001, {2, 3, 2, 0, shared});
}

TEST(generalized_reduce, gives_the_same_bits_again_and_when_streamed) {
  for (const shape& s : shapes) {
    SCOPED_TRACE(s.width);
    const std::vector<float> values = values_for(2100 * s.width);
    const auto whole = run(values, s);
    EXPECT_EQ(run(device_array<float>(test_device(), values), s).cells, whole.cells);
    const auto streamed = run(values, s, 500 * s.width * sizeof(float));
    EXPECT_EQ(streamed.cells, whole.cells);
    EXPECT_EQ(streamed.counts, whole.counts);
  }
}

// It leaves no record out, so whole tiles are folded in batches.
struct by_index {
  struct finding {
    std::uint32_t row;
  };

  [[nodiscard]] VESPID_DEVICE finding examine(record<float> x) const {
    return {static_cast<std::uint32_t>(x.index % 7)};
  }
  [[nodiscard]] VESPID_DEVICE double value(record<float> x, finding /*found*/,
                                           std::uint32_t column) const {
    return x[column];
  }
};

TEST(generalized_reduce, reads_records_of_any_width_at_any_alignment) {
  for (const std::uint32_t width : {4, 7, 8, 12, 16, 32, 40}) {
    // Sums of so few floats are exact in double.
    const std::vector<float> values = values_for(300 * width + 1);
    const device_array<float> stored(test_device(), values);
    for (const std::size_t offset : {0, 1}) {
      std::vector<double> expected(7 * width);
      for (std::size_t i = 0; i < 300 * width; ++i) expected[i % (7 * width)] += values[offset + i];
      const record_set<float> records({stored.data() + offset, 300 * width}, width,
                                      {test_device()});
      const reduction_object<double> sums{.rows = 7, .columns = width};
      EXPECT_EQ(generalized_reduce(records, sums, by_index{}).cells, expected) << width;
    }
  }
}

#ifdef __CUDACC__
TEST(generalized_reduce, streams_by_itself_when_the_records_do_not_fit) {
  const std::vector<float> values = values_for(5000);
  detail::fail_allocations_after(0);
  const record_set<float> records(values, 1, {test_device()});
  detail::fail_allocations_after(-1);
  EXPECT_EQ(generalized_reduce(records, reduction_object<double>{}, mixing_step{1, 0}).cells,
            run(values, shapes[0]).cells);
}

TEST(generalized_reduce, refuses_records_for_another_back_end) {
  const std::vector<float> values(4);
  EXPECT_THROW(generalized_reduce(record_set<float>(values, 1, {device::cpu()}),
                                  reduction_object<double>{}, mixing_step{1, 0}),
               invalid_input);
}
#else
TEST(generalized_reduce, gives_the_same_bits_with_any_number_of_threads) {
  const std::vector<float> values = values_for(9000);
  const int threads = cpu_threads();
  set_cpu_threads(1);
  const auto alone = run(values, shapes[0]);
  set_cpu_threads(3);
  EXPECT_EQ(run(values, shapes[0]).cells, alone.cells);
  set_cpu_threads(threads);
}
#endif

TEST(generalized_reduce, refuses_bad_shapes) {
  const std::vector<float> values(100);
  EXPECT_THROW(run(values, {0, 1, 1}), invalid_input);
  EXPECT_THROW(run(values, {3, 1, 1}), invalid_input);
  EXPECT_THROW(run(values, {1, 0, 1}), invalid_input);
  EXPECT_THROW(run(values, {1, 1 << 20, 1 << 20}), invalid_input);
  EXPECT_THROW(run(values, {1, 1, 1}, 100), out_of_memory);
}

}  // namespace
}  // namespace vespid::test
