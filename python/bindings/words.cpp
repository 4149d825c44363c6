// The library's sentences and rounding, and the types of its options.
#include "assess/assess.hpp"
#include "assess/options.hpp"
#include "bindings.hpp"
#include "claims/json.hpp"
#include "claims/refutation.hpp"
#include "claims/rounding.hpp"
#include "claims/wording.hpp"
#include "fit/options.hpp"
#include "programs/options.hpp"
#include "svm_certify/options.hpp"

namespace riskcert::python {
namespace {

template <class T>
std::string type_name(const T& /*value*/) {
  if constexpr (std::is_same_v<T, bool>) return "flag";
  if constexpr (std::is_same_v<T, double>) return "number";
  if constexpr (std::is_same_v<T, std::vector<double>>) return "numbers";
  if constexpr (std::is_same_v<T, std::vector<std::string>>) return "words";
  return std::is_integral_v<T> ? concat("count", 8 * sizeof(T)) : "word";
}

template <class T>
std::string type_name(const std::optional<T>& /*value*/) {
  return type_name(T{}) + "?";
}

template <class... Structs>
std::map<std::string, std::string> option_types() {
  std::map<std::string, std::string> types;
  const auto note = [&](const OptionSpec& spec, const auto& value, auto...) {
    types[std::string(spec.name)] = type_name(value);
  };
  const auto note_all = [&](const auto& options) { for_each_option(options, note); };
  (note_all(Structs{}), ...);
  return types;
}

nb::tuple state_claim(std::string_view result) {
  const json::value document = parse_json(result, "the result");
  const Field stored(document, "the result");
  Statement statement = statement_of(certificate_in(stored), spell_in_python);
  if (const std::optional<TestResult> test = test_in(stored); test && !test->refutation.empty())
    statement = {.headline = test->refutation, .count = statement.count};
  std::string conditions;
  for (std::string words : statement.conditions) {
    words[0] = static_cast<char>(std::toupper(words[0]));
    conditions += concat(conditions.empty() ? "" : " ", words, ".");
  }
  return nb::make_tuple(statement.headline, statement.parts, conditions, statement.count);
}

/// The sentence above a table of claims, the rule, and each claim's title, limit and estimate.
nb::tuple word_verdicts(std::string_view result, bool has_spreads) {
  const json::value document = parse_json(result, "the result");
  const Field stored(document, "the result");
  const std::vector<Claim> claims = certificate_in(stored).claims;
  nb::list rows;
  for (const Claim& claim : claims) {
    rows.append(nb::make_tuple(metric_title(claim), limit_cell(claim),
                               claim.estimate ? value_words(claim, *claim.estimate) : "",
                               samples_words(claim, claim.samples)));
  }
  return nb::make_tuple(claims.front().objection ? claims.front().text() : joint_words(claims),
                        rule_words(rule_in(stored), has_spreads), rows);
}

}  // namespace

std::string spell_in_python(const Mention& mention) {
  const nb::object spell = nb::module_::import_("riskcert._options").attr("spell");
  return nb::cast<std::string>(spell(mention.option, mention.value));
}

std::vector<std::string> warnings_in_python(const Certificate& certificate,
                                            std::vector<Message> warnings) {
  if (certificate.is_withheld())
    warnings.insert(warnings.begin(), withheld_words(certificate.claims.front()));
  return texts_of(warnings, spell_in_python);
}

void bind_words(nb::module_& module) {
  module.def("option_types", option_types<Options, SolveOptions, FitOptions, ClaimOptions>);
  module.def("statement", state_claim);
  module.def("restate", [](std::string_view result) {
    const json::value document = parse_json(result, "the result");
    return to_text(document.is_object() ? restated(document.get_object()) : document);
  });
  module.def(
      "bound_words",
      [](std::string_view name, double upper, std::optional<double> lower) {
        return bound_words(name, {Status::ok, upper, lower});
      },
      nb::arg(), nb::arg(), nb::arg().none());
  module.def("squared_error_words", squared_error_words, nb::arg(), nb::arg().none());
  module.def("verdicts", word_verdicts);
  module.def("confidence", confidence);
  module.def("percent", percent, nb::arg(), nb::arg("digits") = 3);
  module.def("percent_up", percent_up, nb::arg(), nb::arg("digits") = 3);
  module.def("percent_down", percent_down, nb::arg(), nb::arg("digits") = 3);
  module.def("number_up", number_up, nb::arg(), nb::arg("digits") = 3);
}

}  // namespace riskcert::python
