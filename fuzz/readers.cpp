// Any bytes give either an Error or a sound table, which reads back the same for its own model.
// The first byte and the size choose options. A \f starts a later file for the model of the first.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>

#include <sys/mman.h>
#include <unistd.h>

#include "doubts/doubts.hpp"
#include "features/preprocessor.hpp"
#include "riskcert/io.hpp"
#include "table/cells.hpp"
#include "table/labels.hpp"

namespace riskcert {
namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

Table read_bytes(std::string_view bytes, const ReadOptions& options) {
  static const int file = memfd_create("input", 0);
  require(ftruncate(file, 0) == 0 &&
          pwrite(file, bytes.data(), bytes.size(), 0) == std::ssize(bytes));
  Table table = read_table(concat("/proc/self/fd/", file), options);
  require(table.lines.size() == table.cells.rows() && std::ranges::is_sorted(table.lines));
  require(!table.target || table.target->cells.size() == table.cells.rows());
  for (std::size_t i = 0; i < table.cells.rows(); ++i) {
    const std::span<const double> cells = table.cells.row(i).values;
    for (std::size_t j = 0; j < cells.size(); ++j) {
      const bool is_text = !table.columns.empty() && table.columns[j].is_text;
      require(std::isnan(cells[j]) ||
              (is_text ? is_word_code(cells[j], table.columns[j]) : std::isfinite(cells[j])));
    }
  }
  return table;
}

ReadOptions options_from(unsigned bits) {
  ReadOptions options;
  options.target = std::array{"", "none", "1", "y"}.at(bits % 4);
  if ((bits & 4U) != 0) options.ignore = {"2"};
  if ((bits & 8U) != 0) options.categorical = {"1"};
  if ((bits & 16U) != 0) options.header = (bits & 32U) != 0;
  options.skip_unlabelled = (bits & 48U) == 32U;
  if ((bits & 64U) != 0) options.decimal = "comma";
  if ((bits & 128U) != 0) options.delimiter = "space";
  return options;
}

void exercise(unsigned bits, std::string_view bytes) {
  const std::string_view first = bytes.substr(0, bytes.find('\f'));
  ReadOptions options = options_from(bits);
  if (bytes.size() % 7 == 1) options.roles[Role::time] = "1";
  if (bytes.size() % 7 == 2) options.missing = {"-", "9"};
  if (bytes.size() % 7 == 3) options.encoding = bits % 2 == 0 ? "utf-16" : "windows-1252";
  if (bytes.size() % 7 == 4) options.where = {"1=1"};
  if (bytes.size() % 7 == 5) options.is_log = options.keeps_empty_rows = true;
  const Table table = read_bytes(first, options);
  if (table.cells.rows() == 0) return;
  inspect(observations_of(table, {}), nullptr);

  const Pilot pilot = Pilot::draw(table.cells.rows(), 0.5, 0);
  const Preprocessor fitted = Preprocessor::fit(table, pilot, static_cast<Scale>(bytes.size() % 4));
  const json::value stored = parse_json(to_text(fitted.to_json()), "model");
  require(Preprocessor::from_json(Field(stored, "model")).encodes_like(fitted));
  Context context({.threads = 1});
  const Matrix points = fitted.apply(table, context);

  options.like = fitted.schema();
  const Table again = read_bytes(first, options);
  require(again.lines == table.lines);
  const Matrix same = fitted.apply(again, context);
  for (std::size_t i = 0; i < points.rows(); ++i) {
    require(std::ranges::equal(points.row(i).values, same.row(i).values));
    require(std::ranges::all_of(points.row(i).values, [](double x) { return std::isfinite(x); }));
  }
  if (first.size() < bytes.size()) {
    const Table later = read_bytes(bytes.substr(first.size() + 1), {.like = fitted.schema()});
    require(fitted.apply(later, context).rows() == later.cells.rows());
  }
  const Labels labels = class_labels(table);
  require(class_codes(again, labels.classes) == labels.codes);
}

}  // namespace
}  // namespace riskcert

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer fixes the name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;
  try {
    riskcert::exercise(data[0], {reinterpret_cast<const char*>(data) + 1, size - 1});
  } catch (const riskcert::Error&) {
    return 0;  // refusing is always allowed
  }
  return 0;
}
