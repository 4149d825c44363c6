#include "io/decimal_mark.hpp"

#include "riskcert/option_records.hpp"
#include "table/cells.hpp"

namespace riskcert {
namespace {

void keep_earlier(std::optional<Example>& kept, const std::optional<Example>& other) {
  if (other && (!kept || other->line < kept->line)) kept = other;
}

Message advice_on_marks() {
  return {"; give ", option::decimal("point"), " or ", option::decimal("comma")};
}

[[noreturn]] void fail_as_ambiguous(std::string_view source, const Example& cell) {
  fail(source, ", line ", cell.line, ": ", in_quotes(cell.text),
       " could have a decimal mark or a thousands separator", advice_on_marks());
}

}  // namespace

void MarkEvidence::add(const MarkEvidence& other) {
  keep_earlier(point, other.point);
  keep_earlier(comma, other.comma);
  keep_earlier(grouped, other.grouped);
  is_decisive = is_decisive || other.is_decisive;
}

void DecimalMark::settle(const MarkEvidence& more, Table& table) {
  evidence_.add(more);
  auto& [point, comma, is_decisive, grouped] = evidence_;
  if (point && comma) {
    fail(table.source, " has both ", in_quotes(point->text), " (line ", point->line, ") and ",
         in_quotes(comma->text), " (line ", comma->line, "), so its decimal mark is unclear",
         advice_on_marks());
  }
  if (given_ == 0) mark_ = point ? '.' : (comma ? ',' : earlier_.decimal);
  // Semicolons are the sign of locales in which a point separates thousands.
  const bool is_comma_usual = delimiter_ == ';';
  if (earlier_.decimal == 0 && !is_decisive && (comma || (point && is_comma_usual)))
    fail_as_ambiguous(table.source, comma ? *comma : *point);
  if (grouped && !point && !comma) {
    const bool is_other_dialect = delimiter_ != 0 && delimiter_ != earlier_.delimiter;
    if (is_other_dialect && is_comma_usual && mark_ == '.' && !earlier_.is_decimal_given)
      fail_as_ambiguous(table.source, *grouped);
    if (is_other_dialect) {
      table.warnings.push_back(
          Message(table.source, ", line ", grouped->line, ": ", in_quotes(grouped->text),
                  " is read with a thousands separator, as in the earlier file; if that is a "
                  "decimal mark, give ",
                  option::decimal(mark_ == '.' ? "comma" : "point"))
              .text());
    }
    (mark_ == '.' ? point : comma) = grouped;  // the file's later parts must agree
  }
  table.form.delimiter = delimiter_;
  table.form.decimal = mark_;
  table.form.is_decimal_given = given_ != 0 || (earlier_.is_decimal_given && is_as_earlier());
}

char decimal_mark(std::string_view option) {
  if (option.empty()) return 0;
  if (option == "." || option == "point") return '.';
  if (option == "," || option == "comma") return ',';
  fail(option::decimal, " is ", in_quotes(option), ", but must be point or comma");
}

}  // namespace riskcert
