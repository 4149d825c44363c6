#pragma once

#include <functional>
#include <limits>

#include "io/table_builder.hpp"

namespace riskcert {

/// One file's reading, whatever its format.
struct Reading {
  const ReadOptions& options;
  Context& context;
  /// Who takes the rows each time that so many have been read.
  std::size_t rows_per_part = std::numeric_limits<std::size_t>::max();
  std::function<void(Table)> take_part{};
  /// The rows that were left out for want of a label.
  std::size_t unlabelled = 0;
};

/// Takes the rows of any format as text fields, keeps those that the options pick, and makes
/// tables of them.
class RowSink {
 public:
  /// `source` and `reading` must outlive it.
  RowSink(std::string_view source, ColumnSelection selection, DecimalMark decimal,
          Reading& reading);
  RowSink(const RowSink&) = delete;
  RowSink& operator=(const RowSink&) = delete;

  void add(Fields fields, std::size_t line);
  [[nodiscard]] const TableBuilder& builder() const { return builder_; }
  /// The last part.
  Table finish();

 private:
  bool is_picked(Fields fields);
  Fields without_missing_words(Fields fields);

  std::string_view source_;
  ColumnSelection selection_;
  DecimalMark decimal_;
  Reading* reading_;
  FileForm form_;
  TableBuilder builder_;
  Spelling spelling_;
  std::vector<std::string> keys_;
  std::vector<double> missing_numbers_;
  std::vector<std::string_view> blanked_;
  bool has_picked_ = false;
  /// A few of the values that failed a condition.
  std::vector<std::string> others_;
};

}  // namespace riskcert
