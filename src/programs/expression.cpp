#include "programs/expression.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <tuple>

#include "programs/advice.hpp"
#include "programs/quadratic.hpp"
#include "riskcert/text.hpp"
#include "table/cells.hpp"

namespace riskcert::programs {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool starts_name(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
         static_cast<unsigned char>(c) >= 0x80;
}

auto factors_of(const Term& term) {
  return std::tie(term.column, term.variable, term.second_variable);
}

void append(Sum& sum, const Sum& terms, double sign) {
  for (const Term& term : terms) sum.emplace_back(term).coefficient *= sign;
}

bool is_quadratic(const Term& term) { return term.second_variable != kNone; }

bool has_variables(const Sum& sum) {
  return std::ranges::any_of(sum, [](const Term& term) { return term.variable != kNone; });
}

std::optional<double> constant_in(const Sum& sum) {
  if (sum.empty()) return 0;
  if (sum.size() > 1 || sum[0].variable != kNone || sum[0].column != kNone) return std::nullopt;
  return sum[0].coefficient;
}

}  // namespace

ExpressionReader::ExpressionReader(Program::Form& form) : form_(form) {
  for (std::size_t j = 0; j < form.variables.size(); ++j) {
    names_[form.variables[j]] = {.coefficient = 1, .variable = j};
  }
}

Sum ExpressionReader::cost(const Field& field) {
  start(field, {});
  Sum terms = sum();
  finish();
  return terms;
}

std::vector<Sum> ExpressionReader::inequalities(const Field& field, std::string place) {
  start(field, std::move(place));
  std::vector<Sum> found;
  bool is_relation = false;
  for (Sum left = sum();;) {
    const bool is_at_most = take("<=");
    const bool is_at_least = !is_at_most && take(">=");
    if (!is_at_most && !is_at_least && !take("==")) break;
    Sum right = sum();
    append(left, right, -1);
    Sum excess;
    append(excess, collected(std::move(left)), is_at_least ? -1 : 1);
    const bool is_equality = is_at_most == is_at_least;
    check_linear(excess, is_equality);
    form_.has_equality = form_.has_equality || is_equality;
    (is_equality && place_.empty() ? form_.equalities : found).push_back(excess);
    if (is_equality && !place_.empty()) append(found.emplace_back(), excess, -1);
    is_relation = true;
    left = std::move(right);
  }
  if (!is_relation) reject_here("an operator, or one of <=, >= and ==");
  finish();
  return found;
}

void ExpressionReader::check_linear(const Sum& at_most_zero, bool is_equality) const {
  const auto term = std::ranges::find_if(at_most_zero, is_quadratic);
  if (term == at_most_zero.end()) return;
  const std::string first = in_quotes(form_.variables[term->variable]);
  const std::string cause = concat(term->variable == term->second_variable
                                       ? concat("squares the variable ", first)
                                       : concat("multiplies the variables ", first, " and ",
                                                in_quotes(form_.variables[term->second_variable])),
                                   ", but a constraint must be linear in the variables. ");
  if (!is_equality && is_convex(quadratic_of(at_most_zero, form_.variables.size()))) {
    field_->reject(concat(cause, "Write one square, e^2 <= r, as -s <= e <= s with s for the root ",
                          "of r. For a ball or an ellipsoid, ", kUseCvxpy));
  }
  field_->reject(concat(cause,
                        "This one is not convex either. If a factor is data, take it out of ",
                        "\"variables\" and make it a column; otherwise ", kUseOwnSolver));
}

void ExpressionReader::start(const Field& field, std::string place) {
  if (field.value().is_structured()) {
    field.reject(concat("must be one expression, as text: ", advice_on_vectors()));
  }
  field_ = &field;
  place_ = std::move(place);
  text_ = field.text();
  at_ = 0;
}

void ExpressionReader::finish() {
  take("");
  if (at_ < text_.size()) reject_here("an operator, such as * or +");
}

Sum ExpressionReader::sum() {
  Sum terms = product();
  for (;;) {
    const bool is_added = take("+");
    if (!is_added && !take("-")) return collected(std::move(terms));
    append(terms, product(), is_added ? 1 : -1);
  }
}

Sum ExpressionReader::product() {
  take("");
  const std::size_t begin = at_;
  Sum terms = power();
  for (;;) {
    const bool is_times = take("*");
    if (!is_times && !take("/")) return terms;
    const Sum other = power();
    terms = is_times ? multiplied(terms, other, begin) : divided(std::move(terms), other, begin);
  }
}

Sum ExpressionReader::power() {
  const double outer_sign = sign();
  const std::size_t begin = at_;
  Sum terms = atom();
  if (take("^") || take("**")) {
    const double inner_sign = sign();
    const std::optional<double> exponent = constant_in(atom());
    if (!exponent) {
      field_->reject(concat("has ", read_since(begin), ", but an exponent must be a number. A ",
                            "function of columns alone can be a new column of the scenarios. ",
                            "Otherwise, ", kUseCvxpy));
    }
    terms = raised(terms, inner_sign * *exponent, begin);
  }
  for (Term& term : terms) term.coefficient *= outer_sign;
  return terms;
}

double ExpressionReader::sign() {
  for (double value = 1;;) {
    if (take("-")) {
      value = -value;
    } else if (!take("+")) {
      return value;
    }
  }
}

Sum ExpressionReader::atom() {
  if (take("(")) {
    if (++depth_ > kMaxBrackets) field_->reject(concat("nests over ", kMaxBrackets, " brackets"));
    Sum terms = sum();
    if (!take(")")) reject_here("an operator or \")\"");
    --depth_;
    return terms;
  }
  if (take("'")) {
    const std::size_t end = text_.find('\'', at_);
    if (end == std::string::npos) reject_here("a name and its closing '");
    const std::size_t begin = std::exchange(at_, end + 1);
    return named(text_.substr(begin, end - begin));
  }
  if (is_digit(text_[at_]) || text_[at_] == '.') return number();
  if (!starts_name(text_[at_])) reject_here("a number, a name or \"(\"");
  const std::size_t begin = at_;
  while (starts_name(text_[at_]) || is_digit(text_[at_]) || text_[at_] == '.') ++at_;
  const std::string name = text_.substr(begin, at_ - begin);
  const auto known = names_.find(name);
  take("");
  if (text_[at_] == '[') {
    field_->reject(concat("has ", in_quotes(text_.substr(begin)), ", but ", advice_on_vectors()));
  }
  if (text_[at_] == '(' && known == names_.end()) field_->reject(advice_on_function(name));
  return named(name);
}

Sum ExpressionReader::number() {
  double value = 0;
  const auto [end, error] = std::from_chars(&text_[at_], &text_[text_.size()], value);
  if (error != std::errc()) reject_here("a number of ordinary size");
  at_ = static_cast<std::size_t>(end - text_.data());
  return collected({{.coefficient = value}});
}

Sum ExpressionReader::named(const std::string& name) {
  const auto [entry, is_new] =
      names_.try_emplace(name, Term{.coefficient = 1, .column = form_.inputs.size()});
  if (entry->second.column != kNone && place_.empty()) {
    field_->reject(
        concat("names ", in_quotes(name),
               ", which is no variable; columns belong in \"scenario_constraints\". For ",
               "an uncertain cost, minimise a new variable t, with cost <= t there"));
  }
  if (is_new) {
    form_.inputs.push_back({.column = form_.columns.size()});
    form_.columns.push_back(name);
    form_.column_places.push_back(place_);
  }
  spend(1);
  return {entry->second};
}

Sum ExpressionReader::multiplied(const Sum& left, const Sum& right, std::size_t begin) {
  spend(left.size() * right.size());
  Sum terms;
  for (const Term& a : left) {
    for (const Term& b : right) {
      std::array variables{a.variable, a.second_variable, b.variable, b.second_variable};
      std::sort(variables.begin(), variables.end());
      if (variables[2] != kNone) {
        field_->reject(concat("multiplies more than two variables, in ", read_since(begin),
                              ". If the program is convex, ", kUseCvxpy, "; if not, ",
                              kUseOwnSolver));
      }
      const auto [first, second] = std::minmax(a.column, b.column);
      const std::size_t column =
          second == kNone
              ? first
              : derived({.base = {{.coefficient = 1, .column = first}}, .times = second}, begin);
      terms.push_back({a.coefficient * b.coefficient, variables[0], variables[1], column});
    }
  }
  return collected(std::move(terms));
}

Sum ExpressionReader::divided(Sum left, const Sum& right, std::size_t begin) {
  if (has_variables(right)) {
    field_->reject(concat("divides by a variable, in ", read_since(begin), ". If that keeps its ",
                          "sign, multiply both sides of the constraint by it. Otherwise, ",
                          kUseCvxpy));
  }
  const std::optional<double> divisor = constant_in(right);
  if (!divisor) return multiplied(left, raised(right, -1, begin), begin);
  if (*divisor == 0) field_->reject(concat("divides by 0, in ", read_since(begin)));
  for (Term& term : left) term.coefficient /= *divisor;
  return collected(std::move(left));
}

Sum ExpressionReader::raised(const Sum& base, double exponent, std::size_t begin) {
  if (exponent == 1) return base;
  const std::optional<double> number = constant_in(base);
  if (exponent == 2 && (number || has_variables(base))) return multiplied(base, base, begin);
  if (has_variables(base)) {
    field_->reject(concat("has ", read_since(begin), ", but the only power of a variable is 2, in ",
                          "the cost. If the program is convex, ", kUseCvxpy, "; if not, ",
                          kUseOwnSolver));
  }
  if (!number)
    return {{.coefficient = 1, .column = derived({.base = base, .power = exponent}, begin)}};
  const double value = std::pow(*number, exponent);
  if (std::isnan(value))
    field_->reject(concat("has ", read_since(begin), ", which is no real number"));
  return collected({{.coefficient = value}});
}

/// The place of this input among the form's, where it is put unless it is there.
std::size_t ExpressionReader::derived(Input input, std::size_t begin) {
  std::vector<double> key{input.power, static_cast<double>(input.times)};
  for (const Term& term : input.base) {
    key.insert(key.end(), {term.coefficient, static_cast<double>(term.column)});
  }
  const auto [entry, is_new] = derived_.try_emplace(std::move(key), form_.inputs.size());
  if (derived_.size() > kMaxDerived) {
    field_->reject(concat("takes the program past ", kMaxDerived, " products of columns; give the ",
                          "scenarios a column for each whole coefficient"));
  }
  if (is_new) {
    input.place = concat(read_since(begin), " in ", place_);
    form_.inputs.push_back(std::move(input));
  }
  return entry->second;
}

/// Adds up like terms, and orders them by column.
Sum ExpressionReader::collected(Sum terms) {
  spend(terms.size());
  std::stable_sort(terms.begin(), terms.end(),
                   [](const Term& a, const Term& b) { return factors_of(a) < factors_of(b); });
  Sum merged;
  for (const Term& term : terms) {
    if (!merged.empty() && factors_of(merged.back()) == factors_of(term)) {
      merged.back().coefficient += term.coefficient;
    } else {
      merged.push_back(term);
    }
    if (std::abs(merged.back().coefficient) > kMaxMagnitude) {
      field_->reject(concat("has a coefficient beyond ", kMaxMagnitude));
    }
  }
  std::erase_if(merged, [](const Term& term) { return term.coefficient == 0; });
  return merged;
}

void ExpressionReader::spend(std::size_t terms) {
  if (terms > terms_left_) {
    field_->reject(
        concat("takes the program past ", kMaxTerms, " terms, once multiplied out; ", kUseCvxpy));
  }
  terms_left_ -= terms;
}

/// Skips spaces, and then `symbol` if it is next.
bool ExpressionReader::take(std::string_view symbol) {
  at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
  if (text_.compare(at_, symbol.size(), symbol) != 0) return false;
  at_ += symbol.size();
  return true;
}

std::string ExpressionReader::read_since(std::size_t begin) const {
  const std::size_t end = text_.find_last_not_of(" \t\r\n", at_ - 1) + 1;
  return in_quotes(text_.substr(begin, end - begin));
}

void ExpressionReader::reject_here(std::string_view expected) const {
  if (const std::string advice = advice_on_symbol(text_.substr(at_)); !advice.empty()) {
    field_->reject(advice);
  }
  field_->reject(concat("needs ", expected, ", at ",
                        at_ == text_.size() ? "its end" : in_quotes(text_.substr(at_))));
}

}  // namespace riskcert::programs
