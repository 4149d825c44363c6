#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "core/context.hpp"
#include "io/growing_array.hpp"
#include "io/selection.hpp"
#include "table/number_spellings.hpp"

namespace riskcert {

/// Gathers rows of text fields into a dense table.
class TableBuilder {
 public:
  /// `source` and `decimal` must outlive the builder.
  TableBuilder(std::string_view source, ColumnSelection selection, DecimalMark& decimal);

  /// There must be a field for every selected position.
  void add_row(std::span<const std::string_view> fields, std::size_t line);
  /// Whether there is a target, and this row lacks it.
  [[nodiscard]] bool is_unlabelled(std::span<const std::string_view> fields) const;
  [[nodiscard]] std::size_t rows() const { return lines_.size(); }
  Table finish(Context& context) &&;

 private:
  /// A column that may hold classes or subgroups, by its place in `others_`.
  struct Watched {
    std::size_t other = 0;
    NumberSpellings spellings;
    /// A model's target is only warned of, since its labels have always been compared by value.
    bool is_refused = false;
  };

  void watch(const Pick& pick, std::size_t most_values, bool is_refused);

  std::string_view source_;
  ColumnSelection selection_;
  DecimalMark* decimal_;
  /// The features, then the target, the roles and the unused columns.
  std::vector<ColumnReader> readers_;
  std::vector<std::size_t> fields_;
  GrowingArray<double> cells_;
  std::vector<GrowingArray<double>> others_;
  std::vector<Watched> watched_;
  GrowingArray<std::size_t> lines_;
};

}  // namespace riskcert
