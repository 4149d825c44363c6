// Simulated tables whose units, copies and memory are known.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/random.hpp"
#include "riskcert/table.hpp"
#include "riskcert/text.hpp"

namespace riskcert {

using SimulatedRows = std::vector<std::vector<double>>;

inline constexpr double kMissingCell = std::numeric_limits<double>::quiet_NaN();

/// The last number in each row is its target. Only the first column has a name.
inline Table simulated_table(const SimulatedRows& rows, const std::string& first_name = "") {
  Table table{.target = Target{}};
  std::vector<double> cells;
  for (const std::vector<double>& row : rows) {
    cells.insert(cells.end(), row.begin(), row.end() - 1);
    table.target->cells.push_back(row.back());
  }
  table.columns.resize(rows.front().size() - 1);
  table.columns.front().name = first_name;
  table.cells = Matrix::dense(rows.size(), table.columns.size(), std::move(cells));
  return table;
}

inline Table with_words_in_first_column(Table table, std::size_t words) {
  table.columns.front().is_text = true;
  for (std::size_t k = 0; k < words; ++k) table.columns.front().words.push_back(concat("P", k));
  return table;
}

inline SimulatedRows normal_rows(std::size_t count, std::size_t features, Random& random) {
  SimulatedRows rows(count, std::vector<double>(features + 1));
  for (auto& row : rows) std::generate(row.begin(), row.end(), [&] { return random.normal(); });
  return rows;
}

struct Clustering {
  std::size_t units = 40;
  std::size_t most_rows = 30;
  std::size_t features = 6;
  /// Intraclass correlations.
  double in_features = 0;
  double in_target = 0;
};

/// Sorted by unit, whose number is the first column.
inline SimulatedRows clustered_rows(const Clustering& clustering, Random& random) {
  SimulatedRows rows;
  double unit = 0;
  for (const auto& effects : normal_rows(clustering.units, clustering.features, random)) {
    const std::size_t size = 2 + random.below(clustering.most_rows - 1);
    for (std::vector<double>& row : normal_rows(size, clustering.features, random)) {
      for (std::size_t j = 0; j < row.size(); ++j) {
        const double share = j + 1 < row.size() ? clustering.in_features : clustering.in_target;
        row[j] = std::sqrt(share) * effects[j] + std::sqrt(1 - share) * row[j];
      }
      row.insert(row.begin(), unit);
      rows.push_back(row);
    }
    ++unit;
  }
  return rows;
}

inline SimulatedRows jittered_copies(const SimulatedRows& rows, std::size_t copies, double noise,
                                     Random& random) {
  SimulatedRows jittered;
  for (std::size_t k = 0; k < copies; ++k)
    jittered.insert(jittered.end(), rows.begin(), rows.end());
  for (std::vector<double>& row : jittered) {
    for (double& x : row) x += noise * random.normal();
  }
  return jittered;
}

/// Each column keeps the given share of its last value.
inline SimulatedRows autoregressive_rows(std::size_t count, double memory, Random& random) {
  SimulatedRows rows = normal_rows(count, 3, random);
  for (std::size_t i = 1; i < count; ++i) {
    for (std::size_t j = 0; j < rows[i].size(); ++j) rows[i][j] += memory * rows[i - 1][j];
  }
  return rows;
}

}  // namespace riskcert
