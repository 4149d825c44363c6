#include "cli/reading.hpp"

#include <filesystem>

#include "cli/interrupt.hpp"
#include "core/files.hpp"
#include "core/names.hpp"
#include "data/roles.hpp"

namespace riskcert::cli {

void declare_layout(Options& options, ReadOptions& reading) {
  options.custom("--header", "yes|no", std::string(option::header.help),
                 [&reading](std::string_view text) {
                   reading.header = Names<bool, 2>{&option::header, {"no", "yes"}}.parse(text);
                 });
  options.bind(option::delimiter, reading.delimiter);
  options.bind(option::decimal, reading.decimal);
}

void declare_columns(Options& options, ReadOptions& reading) {
  options.bind(option::target, reading.target);
  options.bind(option::ignore, reading.ignore);
  options.bind(option::categorical, reading.categorical);
}

void declare_roles(Options& options, ReadOptions& reading, std::initializer_list<Role> roles) {
  for (const Role role : roles) {
    const OptionSpec& spec = option_of(role);
    options.custom(flag_of(spec("")), std::string(spec.placeholder), std::string(spec.help),
                   [&reading, role](std::string_view text) { reading.roles[role] = text; });
  }
}

void declare_answers(Options& options, ReadOptions& reading) {
  options.bind(option::target, reading.target);
  options.explain(option::target,
                  "The true labels or values (default with a MODEL: its own target)");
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

void save(const std::string& path, const std::string& text) {
  without_interruption([&] { write_file_atomically(path, text); });
}

void check_output(const std::string& output, const std::vector<std::string>& inputs) {
  if (output == "-") fail("-o needs the name of a file");
  check_writable(output);
  std::error_code ignored;
  for (const std::string& input : inputs) {
    if (std::filesystem::equivalent(input, output, ignored))
      fail("-o ", output, " would overwrite an input file");
  }
}

void declare_training_files(Options& options, std::string& data, std::optional<std::string>& output,
                            std::optional<std::string>& test) {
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
  if (output) check_output(*output, {data, test.value_or(data)});
}

ReadOptions for_test(const ReadOptions& reading) {
  return {.header = reading.header,
          .delimiter = reading.delimiter,
          .decimal = reading.decimal,
          .roles = reading.roles};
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
