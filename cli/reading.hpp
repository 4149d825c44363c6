#pragma once

#include <string>

#include "cli/console.hpp"
#include "cli/output.hpp"
#include "engine/model_state.hpp"
#include "engine/prepared.hpp"
#include "riskcert/io.hpp"
#include "riskcert/model.hpp"

namespace riskcert::cli {

/// The options that settle how a file is laid out: --header, --delimiter and --decimal.
void declare_layout(OptionList& options, ReadOptions& reading);

/// --target, --ignore, --categorical and --skip-unlabelled.
void declare_columns(OptionList& options, ReadOptions& reading);

/// The options that name columns with these roles.
void declare_roles(OptionList& options, ReadOptions& reading, std::initializer_list<Role> roles);
/// Those, with --target, that say what `assess` and `monitor` judge.
void declare_answers(OptionList& options, ReadOptions& reading);
[[nodiscard]] bool names_answers(const ReadOptions& reading);

/// Unless the user has named others, reads the groups or times by which the model was certified.
void adopt_units(const Model& model, ReadOptions& reading, Protocol& protocol);

/// DATA, -o and --test, and what can be checked of them before a long fit.
void declare_training_files(OptionList& options, std::string& data,
                            std::optional<std::string>& output, std::optional<std::string>& test);
void check_training_files(const std::string& data, const std::optional<std::string>& output,
                          const std::optional<std::string>& test);
/// Reads the --test file of a training table, before any model is trained. `reading` is how that
/// table was read.
Table read_test(const std::string& path, const ReadOptions& reading, const Table& training,
                Console& console);
/// Refuses a test table on which no model for this job could be judged. `classes` are the training
/// table's, if the job is to classify.
void check_test(const Table& test, const Table& training, Job job,
                const std::vector<std::string>& classes, const Protocol& protocol,
                Context& context);

/// Runs the test, if there is one, records it in the model, and saves that. A test that throws
/// loses no model.
Model test_and_save(Model::State state, const std::function<TestResult(const Model&)>& run_test,
                    const std::optional<std::string>& output);

/// Reads a later file for a model that was trained on columns like `schema`'s.
Table read_like(const std::string& path, ReadOptions reading, const Schema& schema,
                Console& console);

/// Warns of rows that are unlike those that the model was trained on.
void review(const Model& model, const Table& table, Console& console);

}  // namespace riskcert::cli
