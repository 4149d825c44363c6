// Reading from strings, and tables as short text.
#pragma once

#include <cmath>
#include <filesystem>
#include <fstream>

#include <unistd.h>

#include "expect.hpp"
#include "riskcert/io.hpp"
#include "riskcert/message.hpp"

namespace riskcert {

inline Table read_text(std::string_view text, const ReadOptions& options = {},
                       const Control& control = {}) {
  struct Scratch {
    std::string path = concat(testing::TempDir(), "riskcert-", getpid(), ".txt");
    ~Scratch() { unlink(path.c_str()); }
  } const file;
  std::ofstream(file.path, std::ios::binary) << text;
  return read_table(file.path, options, control);
}

inline std::string show_cell(double cell, const Column& column) {
  if (std::isnan(cell)) return "?";
  return column.is_text ? concat('<', column.words.at(static_cast<std::size_t>(cell)), '>')
                        : concat(cell);
}

/// Like "1.5 <word> = 0; 2 ? = 1;", with sparse entries as index:value.
inline std::string show(const Table& table) {
  std::string text;
  for (std::size_t i = 0; i < table.cells.rows(); ++i) {
    const Matrix::Row row = table.cells.row(i);
    for (std::size_t j = 0; j < row.values.size(); ++j) {
      text += table.cells.is_sparse()
                  ? concat(' ', row.column(j), ':', show_cell(row.values[j], {}))
                  : concat(' ', show_cell(row.values[j], table.columns.at(j)));
    }
    if (table.target)
      text += concat(" = ", show_cell(table.target->cells[i], table.target->column));
    text += ';';
  }
  return text.substr(1);
}

struct Case {
  std::string text;
  /// The table as `show` gives it, or words of the error.
  std::string expected;
  ReadOptions options{};
};

inline void expect_tables(const std::vector<Case>& cases) {
  for (const Case& one : cases) {
    try {
      EXPECT_EQ(show(read_text(one.text, one.options)), one.expected) << one.text;
    } catch (const Error& error) {
      ADD_FAILURE() << one.text << " was refused: " << error.what();
    }
  }
}

inline void expect_errors(const std::vector<Case>& cases) {
  for (const Case& one : cases) {
    EXPECT_TRUE(fails_with(one.expected, [&] { return read_text(one.text, one.options); }))
        << one.text.substr(0, 200);
  }
}

inline std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

}  // namespace riskcert
