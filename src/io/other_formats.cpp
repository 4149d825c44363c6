#include "io/other_formats.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "core/shell.hpp"
#include "riskcert/message.hpp"

namespace riskcert {
namespace {

using std::string_view_literals::operator""sv;

struct OtherFormat {
  std::string_view title;
  std::string_view ending;
  /// How the file starts, and what follows somewhere near.
  std::string_view signature;
  std::string_view sign;
  /// The function of pandas that reads it, and the package which that needs.
  std::string_view reader;
  std::string_view package;
};

// Each signature has a control character, so that no table's header is taken for one.
constexpr std::array<OtherFormat, 5> kOtherFormats{{
    {"a Parquet file", ".parquet", "PAR1\x15", "", "read_parquet", "pyarrow"},
    {"an Arrow (Feather) file", ".feather", "ARROW1\0"sv, "", "read_feather", "pyarrow"},
    {"an OpenDocument spreadsheet", ".ods", "PK\x03\x04", "opendocument.spreadsheet", "read_excel",
     "odfpy"},
    {"an Excel workbook (xlsx)", ".xlsx", "PK\x03\x04", "xl/", "read_excel", "openpyxl"},
    {"an Excel workbook (xls)", ".xls", "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", "", "read_excel",
     "xlrd"},
}};

/// A name beside `path` that no file has.
std::string free_csv_name(const std::string& path) {
  const std::string stem = std::filesystem::path(path).replace_extension().string();
  std::string name = stem + ".csv";
  std::error_code ignored;
  for (int copy = 2; std::filesystem::exists(name, ignored); ++copy)
    name = concat(stem, "-", copy, ".csv");
  return name;
}

}  // namespace

void refuse_other_formats(std::string_view start, std::string_view source,
                          const std::string& path) {
  const auto* const format = std::ranges::find_if(kOtherFormats, [&](const OtherFormat& other) {
    return start.starts_with(other.signature) && start.find(other.sign) != std::string_view::npos;
  });
  if (format == kOtherFormats.end()) return;
  std::error_code ignored;
  const bool is_stored = std::filesystem::is_regular_file(path, ignored);
  const std::string stored = is_stored ? path : concat("data", format->ending);
  fail(source, " is ", format->title, ", but riskcert reads text: CSV, TSV, LIBSVM or ARFF. ",
       is_stored ? "Convert " : concat("Store it, unpacked, as ", stored, " and convert "),
       format->reader == "read_excel" ? "its first sheet" : "it", " (this needs pandas and ",
       format->package, ") with: python3 -c \"import sys, pandas; pandas.", format->reader,
       format->reader == "read_excel" ? "(sys.argv[1], dtype=object, keep_default_na=False)"
                                      : "(sys.argv[1])",
       ".to_csv(sys.argv[2], index=False)\" ", shell_word(stored), " ",
       shell_word(free_csv_name(stored)));
}

}  // namespace riskcert
