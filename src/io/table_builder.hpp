#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "core/context.hpp"
#include "io/growing_array.hpp"
#include "io/selection.hpp"

namespace riskcert {

/// Gathers rows of text fields into a dense table.
class TableBuilder {
 public:
  /// `source` must outlive the builder. `decimal` is the mark, or 0 if it is not known.
  TableBuilder(std::string_view source, Selection selection, char decimal);

  /// There must be a field for every selected position.
  void add_row(std::span<const std::string_view> fields, std::size_t line);
  [[nodiscard]] std::size_t rows() const { return lines_.size(); }
  /// `point_is_usual`: whether 1.234 can be taken to have a decimal point without other evidence.
  Table finish(bool point_is_usual, Context& context) &&;

 private:
  std::string_view source_;
  Selection selection_;
  /// The features, then the target, then the roles.
  std::vector<ColumnReader> readers_;
  std::vector<std::size_t> fields_;
  GrowingArray<double> cells_;
  std::vector<GrowingArray<double>> others_;
  GrowingArray<std::size_t> lines_;
};

}  // namespace riskcert
