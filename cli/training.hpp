// What `certify` and `select` share: their options, and what they do with the model.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cli/console.hpp"
#include "engine/prepared.hpp"
#include "riskcert/io.hpp"
#include "riskcert/select.hpp"

namespace riskcert::cli {

struct TrainingRequest {
  /// Every model option is read as a list, which `certify` then allows one item.
  void declare(OptionList& options, bool takes_lists);

  /// Completes `search`, and checks early what would otherwise fail after a long fit.
  Table read(const Settings& settings, Console& console);

  /// Reads and checks the --test file, if there is one, so that no long fit is lost to a bad one.
  void load_test(const Table& table, Job job, Console& console);

  /// A model without a pilot refuses a missing cell, so this refuses one in the --test file.
  void check_test_cells(const Table& table, Console& console,
                        const std::function<bool(const Split&)>& may_have_pilot) const;

  /// Tests the model, saves it, and prints the result.
  Exit deliver(const Model& trained, const Table& table, const Settings& settings,
               Console& console) const;

  std::string data;
  ReadOptions reading;
  Search search;
  std::vector<std::string> class_weights;
  std::vector<std::string> require;
  std::optional<std::string> test;
  std::optional<Table> test_table;
  std::optional<std::string> output;
  std::vector<Resampling> estimates;
  std::optional<std::size_t> folds;
};

}  // namespace riskcert::cli
