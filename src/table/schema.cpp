#include "table/schema.hpp"

#include "table/cells.hpp"
#include "table/roles.hpp"

namespace riskcert {
namespace {

Column declared_part(const Column& column, std::size_t position) {
  Column heading{.name = column.name,
                 .is_text = column.is_text && column.declared != Declared::nothing,
                 .position = position,
                 .declared = column.declared,
                 .unit = column.unit};
  if (column.declared == Declared::values) heading.words = column.words;
  return heading;
}

char mark_in(const Field& form, std::string_view key) {
  if (!form.find(key)) return 0;
  const std::string mark = form[key].text();
  if (mark.size() != 1 || mark.find_first_of("\"\r\n") == 0 ||
      (key == "decimal" && mark != "." && mark != ","))
    form[key].reject("is no such mark");
  return mark[0];
}

}  // namespace

Schema headings_of(const Table& table) {
  Schema schema{.is_sparse = table.cells.is_sparse(),
                .file_columns = table.file_columns,
                .roles = role_names(table),
                .form = table.form,
                .reading_rules = table.reading_rules};
  if (table.target)
    schema.target = declared_part(table.target->column, table.target->column.position);
  for (std::size_t j = 0; !schema.is_sparse && j < table.cells.columns(); ++j) {
    const Column heading = column_heading(table, j);
    schema.columns.push_back(
        declared_part(table.columns.empty() ? heading : table.columns[j], heading.position));
  }
  return schema;
}

void add_form(const FileForm& form, json::object& parent) {
  if (form == FileForm{}) return;
  json::object& stored = parent["file_form"].emplace_object();
  if (form.delimiter != 0) stored["delimiter"] = concat(form.delimiter);
  if (form.decimal != 0) stored["decimal"] = concat(form.decimal);
  if (form.is_decimal_given) stored["decimal_given"] = true;
  if (form.header) stored["header"] = *form.header;
  if (form.skips_unlabelled) stored["skip_unlabelled"] = true;
  if (!form.where.empty()) stored["where"] = to_array(form.where);
  if (form.missing) stored["missing"] = to_array(*form.missing);
  if (form.letter_case) stored["case_matters"] = form.letter_case == LetterCase::matters;
  if (!form.date_format.empty()) stored["date_format"] = form.date_format;
  if (form.is_date_format_given) stored["date_format_given"] = true;
}

FileForm form_in(const Field& parent) {
  const std::optional<Field> stored = parent.find("file_form");
  if (!stored) return {};
  const auto flag = [&](std::string_view key) {
    return stored->find(key) ? std::optional((*stored)[key].boolean()) : std::nullopt;
  };
  FileForm form{mark_in(*stored, "delimiter"), mark_in(*stored, "decimal"),
                flag("decimal_given").value_or(false), flag("header"),
                flag("skip_unlabelled").value_or(false)};
  if (stored->find("where")) form.where = (*stored)["where"].texts();
  if (stored->find("missing")) form.missing = (*stored)["missing"].texts();
  if (const std::optional<bool> matters = flag("case_matters"))
    form.letter_case = *matters ? LetterCase::matters : LetterCase::ignored;
  form.date_format = stored->text_at("date_format");
  form.is_date_format_given = flag("date_format_given").value_or(false);
  return form;
}

std::vector<std::string> population_of(const FileForm& form) {
  std::vector<std::string> assumptions;
  if (form.skips_unlabelled) assumptions.emplace_back(kLabelledOnly);
  for (const std::string& condition : form.where)
    assumptions.push_back(concat(kOnlyWhere, condition));
  return assumptions;
}

}  // namespace riskcert
