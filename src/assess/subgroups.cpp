#include "assess/subgroups.hpp"

#include <algorithm>

#include "table/cells.hpp"
#include "table/limits.hpp"
#include "table/roles.hpp"
#include "table/vocabulary.hpp"

namespace riskcert {

Subgroups Subgroups::of_classes(std::string column, std::vector<std::string> classes,
                                std::span<const double> codes) {
  Subgroups subgroups;
  subgroups.column_ = std::move(column);
  subgroups.values_ = std::move(classes);
  for (const double code : codes) subgroups.codes_.push_back(static_cast<std::uint32_t>(code + 1));
  subgroups.are_classes_ = true;
  return subgroups;
}

Subgroups::Subgroups(const Table& table, const std::vector<std::string>& listed,
                     const Units* units) {
  const Target* column = find_role(table, Role::subgroup);
  if (column == nullptr) {
    if (!listed.empty()) fail(option::subgroups, " needs ", option::by);
    return;
  }
  column_ = column->column.name.empty() ? "the subgroup" : column->column.name;
  Levels levels = distinct_levels_of(table, *column, "subgroup");
  // A declared value may be listed although no row has it.
  const std::vector<std::string>& known =
      is_declared(column->column) && column->column.is_text ? column->column.words : levels.names;
  const Vocabulary vocabulary(known, column->column.spelling);
  for (const std::string& value : listed) {
    const std::size_t place = vocabulary.find(value);
    const std::string name = place == Vocabulary::kUnknown ? category_name(value) : known[place];
    if (std::ranges::count(values_, name) == 0) values_.push_back(name);
  }
  if (listed.empty()) values_ = levels.names;
  if (values_.size() > kMaxClasses) {
    fail(option::by, " has ", values_.size(), " different values, over the limit of ", kMaxClasses,
         "; put a quantity into bands first, or if they are patients or other units, give ",
         option::group);
  }
  std::vector<std::uint32_t> numbers;
  for (const std::string& name : levels.names)
    numbers.push_back((std::ranges::find(values_, name) - values_.begin() + 1) %
                      (std::ssize(values_) + 1));
  codes_ = std::move(levels.codes);
  for (std::uint32_t& code : codes_) code = numbers[code];

  for (std::size_t u = 0; units != nullptr && listed.empty() && u < units->size(); ++u) {
    for (const std::size_t row : (*units)[u]) {
      if (codes_[row] == codes_[(*units)[u].front()]) continue;
      fail(place_of(table, row, column->column), ": the value differs from that on ",
           line_name(table, (*units)[u].front()), " within one ", units->name,
           ", so the subgroups must be listed beforehand with ", option::subgroups);
    }
  }
}

}  // namespace riskcert
