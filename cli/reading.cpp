#include "cli/reading.hpp"

#include "riskcert/files.hpp"

namespace riskcert::cli {

void declare_layout(OptionList& options, ReadOptions& reading) {
  options.custom(option::header, [&reading](std::string_view text) {
    if (text != "yes" && text != "no")
      fail(option::header, " is \"", text, "\", but must be one of no, yes");
    reading.header = text == "yes";
  });
  options.bind(option::delimiter, reading.delimiter);
  options.bind(option::decimal, reading.decimal);
  options.bind(option::quote, reading.quote);
  options.bind(option::encoding, reading.encoding);
  options.bind(option::sheet, reading.sheet);
  options.custom(option::missing, [&reading](std::string_view text) {
    reading.missing = text.empty() ? std::vector<std::string>() : read_list("--missing", text);
  });
  options.bind(option::letter_case, reading.letter_case);
  options.bind(option::where, reading.where);
  reading.converter = companion_program("riskcert-table");
}

void declare_columns(OptionList& options, ReadOptions& reading) {
  options.bind(option::target, reading.target);
  options.bind(option::ignore, reading.ignore);
  options.bind(option::categorical, reading.categorical);
  options.bind(option::skip_unlabelled, reading.skip_unlabelled);
}

void declare_roles(OptionList& options, ReadOptions& reading, std::initializer_list<Role> roles) {
  for (const Role role : roles) {
    options.custom(option_of(role),
                   [&reading, role](std::string_view text) { reading.roles[role] = text; });
    if (role == Role::time) options.bind(option::date_format, reading.date_format);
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
  if (!protocol.block) protocol.block = model.protocol().block;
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
