#pragma once

#include <string>

#include "cli/console.hpp"
#include "riskcert/io.hpp"
#include "riskcert/model.hpp"

namespace riskcert::cli {

/// The options that settle how a file is laid out: --header, --delimiter and --decimal.
void declare_layout(Options& options, ReadOptions& reading);

/// --target, --ignore and --categorical.
void declare_columns(Options& options, ReadOptions& reading);

/// The options that name columns with these roles.
void declare_roles(Options& options, ReadOptions& reading, std::initializer_list<Role> roles);
/// Those, with --target, that say what `assess` and `monitor` judge.
void declare_answers(Options& options, ReadOptions& reading);
[[nodiscard]] bool names_answers(const ReadOptions& reading);

/// Unless the user has named others, reads the groups or times by which the model was certified.
void adopt_units(const Model& model, ReadOptions& reading, Protocol& protocol);

/// Saves a model or a result, whether or not Ctrl-C is pressed meanwhile.
void save(const std::string& path, const std::string& text);

/// Refuses an output file that cannot be written, or that is one of the inputs.
void check_output(const std::string& output, const std::vector<std::string>& inputs);

/// DATA, -o and --test, and what can be checked of them before a long fit.
void declare_training_files(Options& options, std::string& data, std::optional<std::string>& output,
                            std::optional<std::string>& test);
void check_training_files(const std::string& data, const std::optional<std::string>& output,
                          const std::optional<std::string>& test);
/// How to read the --test file of a training file that is read so.
ReadOptions for_test(const ReadOptions& reading);

/// Reads a later file for a model that was trained on columns like `schema`'s.
Table read_like(const std::string& path, ReadOptions reading, const Schema& schema,
                Console& console);

/// Warns of rows that are unlike those that the model was trained on.
void review(const Model& model, const Table& table, Console& console);

}  // namespace riskcert::cli
