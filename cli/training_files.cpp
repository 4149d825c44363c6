#include "cli/training_files.hpp"

#include <filesystem>

#include "cli/output.hpp"
#include "cli/reading.hpp"

namespace riskcert::cli {

void TrainingFiles::declare(OptionList& options) {
  options.positional(
      "DATA", "A CSV, TSV, LIBSVM or ARFF file, plain or gzipped; - for standard input", data);
  options.option("-o,--output", "MODEL", "Save the model and its certificate", output);
  options.option("--test", "FILE", "Also count the failures in this file", test_path);
  options.bind(option::allow_shift, reading.allow_shift);
}

Table TrainingFiles::read(Console& console) {
  std::error_code ignored;
  if (test_path && *test_path != "-" && !std::filesystem::exists(*test_path, ignored))
    fail("--test names ", *test_path, ", which does not exist");
  if (data == "-" && test_path == "-") fail("standard input cannot be both the DATA and --test");
  if (output) check_output(*output, {data, test_path.value_or(data)});
  Table table = read_table(data, reading, console.control());
  if (test_path) {
    ReadOptions alike = reading;
    alike.target.clear();
    alike.ignore.clear();
    alike.categorical.clear();
    test = read_like(*test_path, alike, schema_of(table), console);
  }
  return table;
}

Model TrainingFiles::finish(const Model& trained, Console& console) const {
  Model model = trained;
  try {
    if (test) {
      review(model, *test, console);
      model = with_test(model, *test, console.control());
    }
  } catch (...) {
    if (output) save_model(*output, model);
    throw;
  }
  if (output) save_model(*output, model);
  return model;
}

}  // namespace riskcert::cli
