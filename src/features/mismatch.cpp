#include "features/mismatch.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include <boost/locale/utf.hpp>

#include "riskcert/text.hpp"
#include "table/cells.hpp"
#include "table/vocabulary.hpp"

namespace riskcert {
namespace {

constexpr std::size_t kInspectedRows = 1000;
constexpr std::size_t kMostMismatches = 5;
constexpr double kFarSpreads = 10;
constexpr std::size_t kNamedWords = 3;
constexpr char kAccented = '\0';

/// A text column's words that the model does not know, marked by their positions.
std::vector<bool> unknown_words(const ColumnEncoding& encoding, const Column& column) {
  std::vector<bool> are_unknown;
  for (const std::size_t place : Vocabulary(encoding.categories).find_words(column))
    are_unknown.push_back(place == Vocabulary::kUnknown);
  return are_unknown;
}

std::function<bool(std::size_t row)> test_for_unfamiliar(const ColumnEncoding& encoding,
                                                         const Table& table, std::size_t j) {
  const auto cell_at = [&table, j](std::size_t row) { return table.cells.row(row).values[j]; };
  const bool is_text = is_text_column(table, j);
  if (encoding.kind != ColumnEncoding::Kind::text) {
    return [&encoding, cell_at, is_text](std::size_t row) {
      const Scaling& scaling = encoding.scaling;
      // A spread of 1 stands for an unknown one.
      const bool is_far = !is_text && scaling.spread != 1 &&
                          std::abs(cell_at(row) - scaling.center) > kFarSpreads * scaling.spread;
      return std::isnan(cell_at(row)) || is_far;
    };
  }
  if (!is_text) {
    return [cell_at, known = Vocabulary(encoding.categories)](std::size_t row) {
      return known.find(std::isnan(cell_at(row)) ? "" : spell_number(cell_at(row))) ==
             Vocabulary::kUnknown;
    };
  }
  return [&, j, cell_at, are_unknown = unknown_words(encoding, table.columns[j])](std::size_t row) {
    return std::isnan(cell_at(row)) ? !encoding.categories.front().empty()
                                    : are_unknown[word_code(table, row, j)];
  };
}

/// In small letters, without spaces, and with one sign for every accented Latin letter, whether it
/// is stored as one character or, as macOS may, as a letter and a combining mark.
std::string skeleton_of(std::string_view word) {
  namespace utf = boost::locale::utf;
  const std::string small = fold_case(word);
  std::string skeleton;
  for (auto place = small.begin(); place != small.end();) {
    const auto start = place;
    const utf::code_point code = utf::utf_traits<char>::decode(place, small.end());
    if (code == ' ' || code == '\t' || code == 0xA0) continue;
    if (code >= 0x300 && code < 0x370 && !skeleton.empty()) {
      skeleton.back() = kAccented;
    } else if ((code >= 0xC0 && code < 0x250) || (code >= 0x1E00 && code < 0x1F00)) {
      skeleton += kAccented;
    } else {
      skeleton.append(start, place);
    }
  }
  return skeleton;
}

/// The known category that each unknown word nearly is, by the word's position.
std::map<std::size_t, std::string_view> near_matches(const Column& trained,
                                                     const ColumnEncoding& encoding,
                                                     const Column& column) {
  std::map<std::size_t, std::string_view> matches;
  const std::vector<bool> are_unknown = unknown_words(encoding, column);
  if (std::ranges::count(are_unknown, true) == 0) return matches;
  std::unordered_map<std::string, std::string_view> known;
  for (const std::string& category : encoding.categories)
    known.emplace(skeleton_of(category), category);
  for (std::size_t code = 0; code < column.words.size(); ++code) {
    const std::string& word = column.words[code];
    const auto match = are_unknown[code] ? known.find(skeleton_of(word)) : known.end();
    // A value that the training file declared is no slip, even if the pilot never met it.
    if (match != known.end() && std::ranges::count(trained.words, word) == 0)
      matches.emplace(code, match->second);
  }
  return matches;
}

}  // namespace

std::vector<std::string> unfamiliar_columns(const Encoding& encoding, const Table& table,
                                            std::span<const std::size_t> places) {
  const std::size_t step = 1 + table.cells.rows() / kInspectedRows;
  std::vector<std::string> warnings;
  for (std::size_t k = 0; k < places.size() && warnings.size() < kMostMismatches; ++k) {
    if (encoding.columns[k].is_open || encoding.columns[k].kind == ColumnEncoding::Kind::blank)
      continue;
    const auto is_unfamiliar = test_for_unfamiliar(encoding.columns[k], table, places[k]);
    std::ptrdiff_t lead = 0;
    for (std::size_t row = 0; row < table.cells.rows(); row += step)
      lead += is_unfamiliar(row) ? 1 : -1;
    if (lead <= 0) continue;
    const bool is_text = encoding.columns[k].kind == ColumnEncoding::Kind::text;
    warnings.push_back(concat(table.source, ", ", column_name(column_heading(table, places[k])),
                              ": most cells are ",
                              is_text ? "categories that the model does not know"
                                      : "missing, or far from the training rows'",
                              "; the certificate is only about rows from the same source"));
  }
  return warnings;
}

std::vector<std::string> misspelt_categories(const Schema& schema, const Encoding& encoding,
                                             const Table& table,
                                             std::span<const std::size_t> places) {
  std::vector<std::string> warnings;
  for (std::size_t k = 0; k < places.size() && warnings.size() < kMostMismatches; ++k) {
    const std::size_t j = places[k];
    if (encoding.columns[k].kind != ColumnEncoding::Kind::text || !is_text_column(table, j))
      continue;
    auto matches = near_matches(schema.columns[k], encoding.columns[k], table.columns[j]);
    std::string pairs;
    std::size_t met = 0;
    for (std::size_t row = 0; !matches.empty() && row < table.cells.rows(); ++row) {
      if (std::isnan(table.cells.row(row).values[j])) continue;
      const auto match = matches.extract(word_code(table, row, j));
      if (match.empty() || ++met > kNamedWords) continue;
      add_to_list(pairs, concat(in_quotes(table.columns[j].words[match.key()]), " (",
                                line_name(table, row), ") is not ", in_quotes(match.mapped())));
    }
    if (met == 0) continue;
    warnings.push_back(concat(table.source, ", ", column_name(column_heading(table, j)), ": ",
                              pairs,
                              met > kNamedWords ? concat(", and ", met - kNamedWords, " more") : "",
                              "; a word that differs in case, spacing or accents is a category "
                              "that the model does not know, so spell it as in training"));
  }
  return warnings;
}

std::vector<std::string> lost_nones(const Encoding& encoding, const Table& table,
                                    std::span<const std::size_t> places) {
  constexpr std::size_t kRowsToExpectIt = 100;
  std::vector<std::string> warnings;
  for (std::size_t k = 0; k < places.size() && warnings.size() < kMostMismatches; ++k) {
    const std::size_t j = places[k];
    if (encoding.columns[k].kind != ColumnEncoding::Kind::text || !is_text_column(table, j))
      continue;
    const auto knows = [&](std::string_view word) {
      return std::ranges::count(encoding.columns[k].categories, word) > 0;
    };
    const bool has_none = std::ranges::count(table.columns[j].words, "None") > 0;
    if (has_none == knows("None")) continue;
    bool has_gaps = false;
    for (std::size_t row = 0; !has_gaps && row < table.cells.rows(); ++row)
      has_gaps = std::isnan(table.cells.row(row).values[j]);
    const bool is_suspect =
        has_none ? knows("") : has_gaps && (!knows("") || table.cells.rows() >= kRowsToExpectIt);
    if (!is_suspect) continue;
    warnings.push_back(
        concat(table.source, ", ", column_name(column_heading(table, j)), " has ",
               has_none ? "the word None, where training had missing cells"
                        : "missing cells, where training had the word None",
               "; pandas reads None as missing unless read_csv has keep_default_na=False"));
  }
  return warnings;
}

}  // namespace riskcert
