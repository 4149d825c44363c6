#include "io/row_sink.hpp"

#include <algorithm>
#include <utility>

#include "table/cells.hpp"

namespace riskcert {

RowSink::RowSink(std::string_view source, ColumnSelection selection, DecimalMark decimal,
                 Reading& reading)
    : source_(source),
      selection_(std::move(selection)),
      decimal_(std::move(decimal)),
      reading_(&reading),
      form_(form_of(reading.options)),
      builder_(source, selection_, decimal_, form_),
      spelling_(form_.letter_case == LetterCase::matters ? Spelling::cased : Spelling::loose) {
  for (const auto& [field, value] : selection_.conditions)
    keys_.push_back(key_of(value, spelling_));
  for (const std::string& word : form_.missing.value_or(std::vector<std::string>())) {
    if (const std::optional<double> number = finite_number(word))
      missing_numbers_.push_back(*number);
  }
}

bool RowSink::is_picked(Fields fields) {
  for (std::size_t k = 0; k < keys_.size(); ++k) {
    const auto& [field, value] = selection_.conditions[k];
    const std::string_view cell = fields[field];
    if (cell == value || (key_of(cell, spelling_) == keys_[k] && !are_twin_numerals(cell, value)))
      continue;
    if (others_.size() < 6 && std::ranges::count(others_, cell) == 0) others_.emplace_back(cell);
    return false;
  }
  return true;
}

Fields RowSink::without_missing_words(Fields fields) {
  blanked_.assign(fields.begin(), fields.end());
  for (std::string_view& cell : blanked_) {
    const std::optional<Numeral> numeral =
        missing_numbers_.empty() ? std::nullopt : parse_numeral(trim(cell));
    if (std::ranges::count(*form_.missing, trim(cell)) > 0 ||
        (numeral && std::ranges::count(missing_numbers_, numeral->value) > 0))
      cell = "";
  }
  return blanked_;
}

void RowSink::add(Fields fields, std::size_t line) {
  if (!keys_.empty() && !is_picked(fields)) return;
  has_picked_ = true;
  if (form_.missing) fields = without_missing_words(fields);
  if (form_.skips_unlabelled && builder_.is_unlabelled(fields)) {
    ++reading_->unlabelled;
    return;
  }
  if (builder_.rows() == reading_->rows_per_part) {
    Table part = std::move(builder_).finish(reading_->context);
    form_.date_format = part.form.date_format;
    builder_ = {source_, selection_, decimal_, form_};
    reading_->take_part(std::move(part));
  }
  builder_.add_row(fields, line);
}

Table RowSink::finish() {
  if (!has_picked_ && !others_.empty() && !reading_->options.is_log)
    fail(source_, " has no row that meets ", option::where, "; its rows have ", some_of(others_));
  return std::move(builder_).finish(reading_->context);
}

}  // namespace riskcert
