// The algebra in a program file's strings.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/json.hpp"
#include "programs/form.hpp"

namespace riskcert::programs {

/// Multiplies expressions out into sums of terms, by recursive descent:
///   relation = sum (("<=" | ">=" | "==") sum)+       sum = product (("+" | "-") product)*
///   product = power (("*" | "/") power)*             power = ("+" | "-")* atom ["^" ("+" | "-")*
///   atom] atom = number | name | 'any name' | "(" sum ")"
/// A product, power or quotient of columns becomes a new input, so terms stay linear in the inputs.
class ExpressionReader {
 public:
  /// `form` must hold its variables already, and gains the columns, inputs and equalities that are
  /// read.
  explicit ExpressionReader(Program::Form& form);

  Sum cost(const Field& field);
  /// With a `place`, a name that is no variable is a column; without, it is an error, and
  /// equalities go to the form.
  std::vector<Sum> inequalities(const Field& field, std::string place = {});

 private:
  void start(const Field& field, std::string place);
  void finish();
  Sum sum();
  Sum product();
  Sum power();
  double sign();
  Sum atom();
  Sum number();
  Sum named(const std::string& name);
  Sum multiplied(const Sum& left, const Sum& right, std::size_t begin);
  Sum divided(Sum left, const Sum& right, std::size_t begin);
  Sum raised(const Sum& base, double exponent, std::size_t begin);
  std::size_t derived(Input input, std::size_t begin);
  Sum collected(Sum terms);
  void spend(std::size_t terms);
  bool take(std::string_view symbol);
  [[nodiscard]] std::string read_since(std::size_t begin) const;
  void check_linear(const Sum& at_most_zero, bool is_equality) const;
  [[noreturn]] void reject_here(std::string_view expected) const;

  Program::Form& form_;
  std::map<std::string, Term> names_;
  /// Derived inputs, by the numbers that define them.
  std::map<std::vector<double>, std::size_t> derived_;
  std::size_t terms_left_ = kMaxTerms;
  const Field* field_ = nullptr;
  std::string place_;
  std::string text_;
  std::size_t at_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace riskcert::programs
