#include "programs/advice.hpp"

#include <algorithm>
#include <initializer_list>

#include "riskcert/text.hpp"
#include "table/cells.hpp"

namespace riskcert::programs {
namespace {

constexpr std::string_view kBlanks = " \t\r\n";

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  std::string small(word);
  for (char& c : small) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return std::ranges::find(words, small) != words.end();
}

std::string_view first_word(std::string_view text, std::string_view ends) {
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_first_of(ends));
}

/// The line on which a value that is not in quotes is an infinity, or 0.
std::size_t line_of_infinity(std::string_view text) {
  std::size_t line = 1;
  bool is_quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\n') ++line;
    if (text[at] == '"') is_quoted = !is_quoted;
    if (is_quoted && text[at] == '\\') ++at;
    if (is_quoted || text[at] != ':') continue;
    if (spells_infinity(first_word(text.substr(at + 1, 64), ",} \t\r\n"))) return line;
  }
  return 0;
}

}  // namespace

bool spells_infinity(std::string_view word) {
  if (word.starts_with('-') || word.starts_with('+')) word.remove_prefix(1);
  return is_among(word, {"inf", "infinity", ".inf", "np.inf", "math.inf", "1e999"});
}

std::string advice_on_function(std::string_view call) {
  const std::string_view name = call.substr(call.rfind('.') + 1);  // of np.abs or cp.norm
  std::string_view own =
      "A product needs its *, and a function of columns alone can be a new column of the scenarios";
  if (is_among(name, {"abs"})) {
    own =
        "Write abs(e) <= t as -t <= e <= t, where t is a new variable if abs(e) is part of a sum "
        "or of the cost";
  } else if (is_among(name, {"max", "maximum", "pos"})) {
    own =
        "Write max(e, f) <= t as the two constraints e <= t and f <= t, where t is a new variable "
        "if max(e, f) is part of a sum or of the cost";
  } else if (is_among(name, {"min", "minimum"})) {
    own =
        "Write min(e, f) >= t as the two constraints e >= t and f >= t, where t is a new variable "
        "if min(e, f) is part of a sum or of the cost";
  } else if (is_among(name, {"sum", "dot", "mean"})) {
    own = "Write the terms out, as in a1*x1 + a2*x2";
  } else if (is_among(name, {"sqrt", "pow", "power", "square"})) {
    own = "Columns and numbers take any power, as in (a + b)^0.5, and the cost takes squares";
  } else if (is_among(name, {"norm", "norm2", "sum_squares", "quad_form"})) {
    own = "A squared norm in the cost can be written out, as in x1^2 + x2^2";
  }
  return concat("calls ", in_quotes(call), ", but a program file has no functions. ", own,
                ". Otherwise, ", kUseCvxpy);
}

std::string advice_on_symbol(std::string_view rest) {
  const auto starts = [&](std::initializer_list<std::string_view> symbols) {
    return std::ranges::any_of(symbols, [&](auto symbol) { return rest.starts_with(symbol); });
  };
  const std::string has = concat("has ", in_quotes(rest), ", but ");
  if (starts({"[", "@"})) return has + advice_on_vectors();
  if (starts({"||"})) return advice_on_function("norm");
  if (starts({"|"})) return advice_on_function("abs");
  if (starts({"<=", ">=", "=="})) return has + "a comparison cannot stand there";
  if (starts({"<", ">", "=", "≤", "≥"})) return has + "the comparisons are <=, >= and ==";
  if (starts({"!="}))
    return concat(has, "that is not convex; use <=, >= or ==, or ", kUseOwnSolver);
  return {};
}

std::string advice_on_key(std::string_view key) {
  const std::string has = concat("has ", in_quotes(key), ", but ");
  if (is_among(key, {"integer", "integers", "int", "integrality", "binary", "binaries", "boolean",
                     "type", "vtype", "domain"})) {
    return concat(has, "the variables of a program file are all continuous. Leave it out, or for ",
                  "whole numbers ", kUseCvxpy);
  }
  if (is_among(key, {"shape", "size", "length", "dim", "a", "a_ub", "a_eq"})) {
    return has + advice_on_vectors();
  }
  return {};
}

std::string advice_on_vectors() {
  return concat(
      "a program file has no vectors or matrices. Give each entry its own variable, column or "
      "constraint, as in x0 + x1 <= a0 (a name with brackets goes in quotes: 'x[0]'), or ",
      kUseCvxpy);
}

std::string advice_on_infinity() {
  return R"(is infinite; for no bound, leave "min" or "max" out, or write null)";
}

std::string advice_on_format(std::string_view text, std::string_view name) {
  if (const std::size_t line = line_of_infinity(text); line > 0) {
    return concat("has a number on line ", line, " that ", advice_on_infinity());
  }
  // Comments start with * in MPS files.
  while (first_word(text, kBlanks).starts_with('*') && text.find('\n') != std::string_view::npos) {
    text.remove_prefix(text.find('\n') + 1);
  }
  const std::string_view word = first_word(text, ": \t\r\n");
  const bool is_mps =
      is_among(word, {"name", "rows", "objsense"}) ||
      (!word.starts_with('{') && (name.ends_with(".mps") || name.ends_with(".mps.gz")));
  if (!is_mps && (word.empty() || word.find_first_of("{[\"") != std::string_view::npos)) return {};
  const bool is_lp = word.starts_with('\\') || word.starts_with("/*") ||
                     is_among(word, {"min", "max", "minimize", "maximize", "minimise", "maximise"});
  if (!is_mps && !is_lp) {
    if (word.find_first_of(",;") == std::string_view::npos) return {};
    return "looks like a table, but the program, in JSON, comes first and the scenarios second";
  }
  return concat("looks like an ", is_mps ? "MPS" : "LP",
                " file, a format that cannot say which numbers are uncertain. Write it as JSON, "
                R"(such as {"version": 1, "variables": {"x": {"min": 0}}, "minimize": "2*x", )"
                R"("scenario_constraints": ["x >= demand"]}. Or read it into CVXPY, as )",
                "examples/mps_file.py does");
}

}  // namespace riskcert::programs
