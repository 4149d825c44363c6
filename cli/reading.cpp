#include "cli/reading.hpp"

#include <filesystem>

#include "core/files.hpp"
#include "core/names.hpp"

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

void check_output(const std::string& output, const std::vector<std::string>& inputs) {
  if (output == "-") fail("-o needs the name of a file");
  check_writable(output);
  std::error_code ignored;
  for (const std::string& input : inputs) {
    if (std::filesystem::equivalent(input, output, ignored))
      fail("-o ", output, " would overwrite an input file");
  }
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
