// What the user is told about the columns of a training table.
#pragma once

#include <span>
#include <vector>

#include "features/preprocessor.hpp"
#include "riskcert/message.hpp"

namespace riskcert {

/// Refuses a table that has only identifiers, an identifier that the pilot did not show, or a
/// feature that copies the target. `targets` are class codes or numbers.
void check_features(const Table& table, const Preprocessor& fitted, std::span<const double> targets,
                    bool are_classes);

/// Names the columns of its training table that `fitted` leaves out, or may misread.
std::vector<Message> column_warnings(const Table& table, const Preprocessor& fitted);

}  // namespace riskcert
