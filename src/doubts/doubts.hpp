// Evidence that rows are not independent draws: docs/dependence.md.
//
// A claim that is withheld cannot be false, so these checks may read every row and its loss. They
// must never choose between two claims. Each reads a fixed sample or makes a few passes, and gives
// the same answer on every run.
#pragma once

#include <optional>
#include <vector>

#include "sampling/units.hpp"
#include "table/column_view.hpp"

namespace riskcert {

/// How a model or decision fared on each row.
struct Outcomes {
  /// By a few measures, the main one first. Higher is worse, and NaN marks a row that is not
  /// counted.
  std::vector<std::vector<double>> measures{};
  /// Values that are in no column, but that the rows may be sorted by, such as a model's scores.
  std::vector<std::vector<double>> sort_keys{};
};

/// The columns that the checks read.
struct Observations {
  std::size_t rows = 0;
  /// What describes a row. Where there is no model to feed, that is its answers.
  std::vector<ColumnView> features{};
  bool are_answers = false;
  /// Whether they are made from `others`, which then speak for them where names matter.
  bool has_features_among_others = false;
  std::optional<ColumnView> target{};
  /// These may name units, or give the order of the rows.
  std::vector<ColumnView> others{};
  std::vector<ColumnView> outcomes{};
  std::vector<ColumnView> sort_keys{};
  /// The name of the column whose values each get a claim of their own.
  std::string subgroups{};
};

/// A view of the table and the outcomes, which must outlive it.
Observations observations_of(const Table& table, const Outcomes& outcomes);

struct Doubts {
  std::optional<Objection> objection{};
  std::optional<Scope> scope{};
};

/// `units` is null if each row is taken for one draw.
Doubts inspect(const Observations& seen, const Units* units);

/// Whether the rows are sorted by their target or by another column.
bool are_sorted(const Observations& seen);

}  // namespace riskcert
