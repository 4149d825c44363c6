#pragma once

#include <string>
#include <vector>

#include "fit/options.hpp"
#include "learners/ridge/ensemble.hpp"
#include "table/labels.hpp"

namespace riskcert {

/// A table that is ready to be learnt: its task, its targets and its pilot.
struct Lesson {
  const Table& table;
  /// With the task, the method and the pilot's share set.
  FitOptions options;
  /// A regression has no classes, and its codes are the targets.
  Labels labels;
  Pilot pilot;
  /// For the pilot's rows, if they come in groups or blocks.
  std::vector<std::size_t> units{};

  [[nodiscard]] const Protocol& protocol() const { return options.claims.protocol; }
  [[nodiscard]] ridge::Examples examples() const {
    return {table, labels.codes, labels.classes.size(), units};
  }
};

Lesson prepare_lesson(const Table& table, FitOptions options, Context& context);

}  // namespace riskcert
