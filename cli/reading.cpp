#include "cli/reading.hpp"

#include <cmath>
#include <filesystem>

#include "claims/withholding.hpp"
#include "core/names.hpp"
#include "features/identifiers.hpp"
#include "features/preprocessor.hpp"
#include "sampling/split.hpp"
#include "table/cells.hpp"
#include "table/roles.hpp"
#include "table/schema.hpp"
#include "table/vocabulary.hpp"

namespace riskcert::cli {

namespace {

bool is_all_missing(const Table& table, std::size_t j) {
  for (std::size_t i = 0; i < table.cells.rows(); ++i) {
    if (!std::isnan(table.cells.row(i).values[j])) return false;
  }
  return true;
}

/// Much as that of any model that will be trained on the table.
Schema schema_foreseen(const Table& table) {
  Schema schema = headings_of(table);
  for (std::size_t j = 0; j < schema.columns.size(); ++j) {
    Column& column = schema.columns[j];
    column.is_text = is_text_column(table, j) || is_all_missing(table, j);
    if (is_declared(column)) column.words = table.columns[j].words;
  }
  if (!schema.is_sparse) {
    for (const std::size_t j : identifiers_in(table)) mark_as_spare(schema.columns[j]);
  }
  if (schema.target && is_declared(*schema.target))
    schema.target->words = table.target->column.words;
  return schema;
}

}  // namespace

void declare_layout(OptionList& options, ReadOptions& reading) {
  options.custom("--header", "yes|no", std::string(option::header.help),
                 [&reading](std::string_view text) {
                   reading.header = Names<bool, 2>{&option::header, {"no", "yes"}}.parse(text);
                 });
  options.bind(option::delimiter, reading.delimiter);
  options.bind(option::decimal, reading.decimal);
}

void declare_columns(OptionList& options, ReadOptions& reading) {
  options.bind(option::target, reading.target);
  options.bind(option::ignore, reading.ignore);
  options.bind(option::categorical, reading.categorical);
  options.bind(option::skip_unlabelled, reading.skip_unlabelled);
}

void declare_roles(OptionList& options, ReadOptions& reading, std::initializer_list<Role> roles) {
  for (const Role role : roles) {
    const OptionSpec& spec = option_of(role);
    options.custom(flag_of(spec("")), std::string(spec.placeholder), std::string(spec.help),
                   [&reading, role](std::string_view text) { reading.roles[role] = text; });
  }
}

void declare_answers(OptionList& options, ReadOptions& reading) {
  options.bind(option::target, reading.target);
  options.explain(option::target,
                  "The true labels or values (default with a MODEL: its own target)");
  options.bind(option::skip_unlabelled, reading.skip_unlabelled);
  declare_roles(options, reading,
                {Role::prediction, Role::score, Role::lower, Role::upper, Role::loss, Role::group,
                 Role::time});
}

bool names_answers(const ReadOptions& reading) {
  return reading.roles.upper_bound(Role::subgroup) != reading.roles.end();
}

void adopt_units(const Model& model, ReadOptions& reading, Protocol& protocol) {
  if (reading.roles.contains(Role::group) || reading.roles.contains(Role::time)) return;
  for (const auto& [role, name] : model.schema().roles) {
    if (role != Role::subgroup && !name.empty()) reading.roles[role] = name;
  }
  if (!protocol.block) protocol.block = model.options().protocol.block;
}

void declare_training_files(OptionList& options, std::string& data,
                            std::optional<std::string>& output, std::optional<std::string>& test) {
  options.positional(
      "DATA", "A CSV, TSV, LIBSVM or ARFF file, plain or gzipped; - for standard input", data);
  options.option("-o,--output", "MODEL", "Save the model and its certificate", output);
  options.option("--test", "FILE", "Also count the failures in this file", test);
}

void check_training_files(const std::string& data, const std::optional<std::string>& output,
                          const std::optional<std::string>& test) {
  std::error_code ignored;
  if (test && *test != "-" && !std::filesystem::exists(*test, ignored))
    fail("--test names ", *test, ", which does not exist");
  if (data == "-" && test == "-") fail("standard input cannot be both the DATA and --test");
  if (output) check_output(*output, {data, test.value_or(data)});
}

Table read_test(const std::string& path, const ReadOptions& reading, const Table& training,
                Console& console) {
  return read_like(path,
                   {.header = reading.header,
                    .delimiter = reading.delimiter,
                    .decimal = reading.decimal,
                    .roles = reading.roles,
                    .skip_unlabelled = reading.skip_unlabelled},
                   schema_foreseen(training), console);
}

void check_test(const Table& test, const Table& training, Job job,
                const std::vector<std::string>& classes, const Protocol& protocol,
                Context& context) {
  if (job != Job::detect && !test.target) {
    fail("--test needs labelled rows, but ", test.source, " lacks the target, ",
         column_name(training.target.value().column));
  }
  targets_for(job, test, classes);
  Split::by_values(test, false, protocol, context);
  if (test.cells.is_sparse() != training.cells.is_sparse()) {
    const Pilot none = Pilot::draw(training.cells.rows(), 0, 0);
    static_cast<void>(Preprocessor::fit(training, none, Scale::none).converted(test));
  }
}

Model test_and_save(Model::State state, const std::function<TestResult(const Model&)>& run_test,
                    const std::optional<std::string>& output) {
  const auto save = [&](const Model& model) {
    if (output) save_model(*output, model);
  };
  try {
    if (run_test) state.test = run_test(model_of(state));
  } catch (...) {
    save(model_of(state));
    throw;
  }
  if (state.test && !state.test->refutation.empty())
    std::ranges::for_each(state.requirements, withhold);
  Model model = model_of(std::move(state));
  save(model);
  return model;
}

Table read_like(const std::string& path, ReadOptions reading, const Schema& schema,
                Console& console) {
  reading.like = schema;
  Table table = read_table(path, reading, console.control());
  for (const std::string& warning : table.warnings) console.warn(warning);
  return table;
}

void review(const Model& model, const Table& table, Console& console) {
  for (const std::string& warning : model.review(table)) console.warn(warning);
}

}  // namespace riskcert::cli
