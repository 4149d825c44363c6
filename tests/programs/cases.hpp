#pragma once

#include <string>
#include <vector>

#include "riskcert/program.hpp"
#include "riskcert/text.hpp"

namespace riskcert {

/// `cells` holds one row after another.
inline Table table_of(const std::vector<std::string>& names, std::vector<double> cells) {
  const std::size_t rows = cells.size() / names.size();
  Table table{.cells = Matrix::dense(rows, names.size(), std::move(cells))};
  for (const std::string& name : names) table.columns.push_back({.name = name});
  return table;
}

/// `members` is a program file without its braces and version.
inline Program program_of(const std::string& members) {
  return Program::parse(concat(R"({"version": 1, )", members, "}"));
}

/// Maximise the sum of x subject to a'x <= 1.
inline Program dense_program(std::size_t variables) {
  std::string names;
  std::string sum = "0";
  std::string product = "0";
  for (std::size_t j = 0; j < variables; ++j) {
    names += concat(j == 0 ? "" : ", ", "\"x", j, "\": {}");
    sum += concat(" + x", j);
    product += concat(" + a", j, "*x", j);
  }
  return program_of(concat(R"("variables": {)", names, R"(}, "maximize": ")", sum,
                           R"(", "scenario_constraints": [")", product, " <= 1\"]"));
}

}  // namespace riskcert
