// The part of `select` that chooses the degree of a regression series.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "cli/command.hpp"
#include "riskcert/series.hpp"

namespace riskcert::cli {

class SeriesSelection {
 public:
  /// --family, and the options that only it uses.
  void declare(OptionList& options);

  /// Whether any of those was given. Without --family, `run` then says that it is missing.
  [[nodiscard]] bool is_requested() const { return !given_.empty(); }

  Exit run(const Table& table, const std::optional<Table>& test,
           const std::optional<std::string>& criterion, std::optional<std::size_t> folds,
           const Protocol& protocol, bool holds_out, const Settings& settings,
           Console& console) const;

 private:
  std::optional<std::string> family_;
  series::Options options_;
  /// The last of those options that was given.
  std::string given_;
};

}  // namespace riskcert::cli
