#include "table/labels.hpp"

#include <cmath>

#include "expect.hpp"
#include "riskcert/text.hpp"

namespace riskcert {
namespace {

using Codes = std::vector<double>;
using Words = std::vector<std::string>;

Table numbers_as_target(const Codes& cells) {
  return {Matrix::dense(cells.size(), 0, {}), {}, Target{{"y"}, cells}};
}

Codes counting(std::size_t count, std::size_t different) {
  Codes cells(count);
  for (std::size_t i = 0; i < count; ++i) cells[i] = static_cast<double>(i % different);
  return cells;
}

Table words_as_target(const Words& words) {
  Table table = numbers_as_target(counting(words.size(), words.size()));
  table.target->column = {"y", true, words};
  return table;
}

TEST(Labels, NumbersComeFirstByValueInTheirShortestSpelling) {
  const Labels labels =
      class_labels(words_as_target({"b", "10", "+1", " b ", "1.0", "-0", "1e5", "A"}));
  EXPECT_EQ(labels.classes, (Words{"0", "1", "10", "100000", "A", "b"}));
  EXPECT_EQ(labels.codes, (Codes{5, 2, 1, 5, 1, 0, 3, 4}));
  EXPECT_EQ(class_labels(numbers_as_target({0.5, -1.5})).classes, (Words{"-1.5", "0.5"}));
  EXPECT_EQ(class_labels(numbers_as_target({7, 7})).classes, (Words{"7"}));
  EXPECT_EQ(class_labels(numbers_as_target(counting(1000, 100))).classes.size(), 100U);
}

TEST(Labels, RefusesWhatIsNoListOfClasses) {
  Words names;
  for (int i = 0; i < 1001; ++i) names.push_back(concat("name", i));
  const std::vector<std::pair<std::string, Table>> faults{
      {"--model svr", numbers_as_target({0.5, 1, 2})},
      {"--model svr", numbers_as_target(counting(100, 50))},
      {"limit of 1000 classes", words_as_target(names)},
      {R"("yes" (row 1) and "Yes" (row 3))", words_as_target({"yes", "no", "Yes"})},
      {"only in case", words_as_target({"Да", "да"})},
      {"only in case", words_as_target({"ÉTÉ", "été"})},
      {"row 2: the target is missing", numbers_as_target({1, std::nan("")})},
      {"row 2: the target is missing", words_as_target({"a", " "})},
      {"infinite", numbers_as_target({HUGE_VAL})},
      {"not a position", {Matrix::dense(1, 0, {}), {}, Target{{"y", true, {"a"}}, {1}}}},
      {"2 targets", {Matrix::dense(1, 0, {}), {}, Target{{"y"}, {1, 2}}}},
      {"--target", {}}};
  for (const auto& fault : faults) {
    EXPECT_TRUE(fails_with(fault.first, [&] { return class_labels(fault.second); }));
  }
}

TEST(Labels, LaterFilesMatchTheModelsClasses) {
  const Words classes{"-1", "1", "other"};
  EXPECT_EQ(class_codes(numbers_as_target({1, -1, 2}), classes), (Codes{1, 0, -1}));
  EXPECT_EQ(class_codes(words_as_target({"+1", "1.0", "other ", "new"}), classes),
            (Codes{1, 1, 2, -1}));
  EXPECT_EQ(class_codes(words_as_target({"1", "Other"}), classes), (Codes{1, 2}));
}

TEST(Labels, NumericTargetsAreFiniteNumbers) {
  EXPECT_EQ(numeric_targets(words_as_target({"1.5", "+2"})), (Codes{1.5, 2}));
  EXPECT_TRUE(fails_with("row 2: the target \"high\" is not a number", [] {
    return numeric_targets(words_as_target({"1", "high"}));
  }));
}

}  // namespace
}  // namespace riskcert
