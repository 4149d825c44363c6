#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "riskcert/matrix.hpp"

namespace riskcert {

struct Column {
  std::string name{};
  /// A text column's cells are positions in `words`.
  bool is_text = false;
  std::vector<std::string> words{};
  /// Set when `is_text` was chosen by looking at the cells. The pilot must then bear it out.
  bool kind_is_guessed = false;
  /// Its place in the file, from 1; 0 when there was no file.
  std::size_t position = 0;
};

/// What is to be predicted: class labels or numbers.
struct Target {
  Column column{};
  std::vector<double> cells{};
};

/// What a column is, if it is no feature or target. The first two make several rows one independent
/// draw, the third divides claims, and the others are what some model answered.
enum class Role { group, time, subgroup, prediction, score, lower, upper, loss };

/// Data as the user gave it, before any preprocessing.
struct Table {
  /// NaN marks a missing cell. In a sparse table, column j is LIBSVM's index j.
  Matrix cells{};
  /// One for each column of `cells`, or empty when all are unnamed numbers.
  std::vector<Column> columns{};
  std::optional<Target> target{};

  /// For messages: where the table came from, and the line of each row (empty: rows are counted).
  std::string source = "the data";
  std::vector<std::size_t> lines{};
  /// What the reader noticed but could carry on with.
  std::vector<std::string> warnings{};
  /// How many columns the file had, with the target and the ignored ones.
  std::size_t file_columns = 0;
  std::map<Role, Target> roles{};
};

/// The columns that a model was trained on, so that later files are read the same way.
struct Schema {
  /// Names, kinds and positions only; `words` is empty.
  std::vector<Column> columns{};
  std::optional<Column> target{};
  bool is_sparse = false;
  std::size_t file_columns = 0;
  /// The names, or else the positions, of the columns that its certificate also read.
  std::map<Role, std::string> roles{};
};

enum class Scale { standard, minmax, robust, none };

}  // namespace riskcert
