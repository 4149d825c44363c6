#pragma once

#include <string>
#include <vector>

#include "core/context.hpp"
#include "core/message.hpp"
#include "riskcert/table.hpp"

namespace riskcert {

/// What a warning of dependence advises: to name the groups or times, or, where only independent
/// rows are taken, to keep fewer.
enum class Remedy { options, thinning };

/// Names a column whose values seem to mark patients or other units, if there is one.
std::optional<Message> warn_of_unit(const Table& table, Remedy remedy = Remedy::options);

/// Warnings that the rows may not be independent draws. They never change a model or certificate.
std::vector<Message> diagnose_rows(const Table& table, std::size_t repeated_rows,
                                   Remedy remedy = Remedy::options);

/// The same, counting the repeats itself.
std::vector<Message> diagnose_rows(const Table& table, Context& context,
                                   Remedy remedy = Remedy::options);

/// Those, and warnings that a column is no real feature.
std::vector<Message> diagnose(const Table& table, std::size_t repeated_rows);

std::vector<Message> diagnose(const Table& table, Context& context);

}  // namespace riskcert
