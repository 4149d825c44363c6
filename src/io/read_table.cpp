#include "io/formats.hpp"

namespace riskcert {
namespace {

Table read_any_format(LineReader& lines, const ReadOptions& options, const Parts& parts,
                      Context& context) {
  if (options.delimiter.empty() && is_arff(lines)) return read_arff(lines, options, context);
  if (options.delimiter.empty() && is_libsvm(lines)) return read_libsvm(lines, options);
  return read_delimited(lines, options, parts, context);
}

Table read_last_part(const std::string& path, const ReadOptions& options, const Parts& parts,
                     const Control& control) {
  try {
    Context context(control);
    LineReader lines(path, context);
    Table table = read_any_format(lines, options, parts, context);
    if (table.cells.rows() == 0) fail(lines.source(), " has no rows of data");
    return table;
  } catch (const std::bad_alloc&) {
    fail("there is not enough memory to read ", path);
  }
}

}  // namespace

Table read_table(const std::string& path, const ReadOptions& options, const Control& control) {
  return read_last_part(path, options, {}, control);
}

void read_in_parts(const std::string& path, const ReadOptions& options, std::size_t rows,
                   const std::function<void(Table)>& take, const Control& control) {
  take(read_last_part(path, options, {std::max<std::size_t>(rows, 1), take}, control));
}

}  // namespace riskcert
