#pragma once

#include <string>
#include <vector>

#include "riskcert/option_records.hpp"
#include "riskcert/table.hpp"

namespace riskcert {

/// What a model answers, and so what counts as its failure.
enum class Job : std::uint8_t { classify, enclose, detect };

struct Labels {
  /// In an order that does not depend on the data: numbers by value, then words by their bytes.
  /// A number is spelled in its shortest form, so "+1" and "1.0" are both "1", unless the file
  /// declares its labels.
  std::vector<std::string> classes;
  /// For each row, its position in `classes`.
  std::vector<double> codes;
};

/// The target as classes. Refuses a missing label, a continuous target and near-twin spellings.
/// `instead` is how the user would ask for the other kind of target.
Labels class_labels(const Table& table, const Message& instead = option::model("svr"));

/// The target as positions in a trained model's `classes`; a label that it never saw is -1.
std::vector<double> class_codes(const Table& table, const std::vector<std::string>& classes);

/// The targets of a later table, for a model that was trained with `classes`.
std::vector<double> targets_for(Job job, const Table& table,
                                const std::vector<std::string>& classes);
/// The target as finite numbers.
std::vector<double> numeric_targets(const Table& table,
                                    const Message& instead = option::model("svm"));

}  // namespace riskcert
