#include "claims/wording.hpp"

#include <algorithm>

#include "claims/metrics.hpp"
#include "claims/rounding.hpp"
#include "claims/tally.hpp"
#include "core/text.hpp"

namespace riskcert {
namespace {

void fill_in(std::string& words, std::string_view blank, const std::string& text) {
  if (const std::size_t place = words.find(blank); place != std::string::npos)
    words.replace(place, blank.size(), text);
}

std::string opening(double beta) { return concat("With ", confidence(beta), " confidence, "); }

std::string_view draws_of(const Claim& claim) {
  return claim.metric == "violation" ? "scenarios" : "rows";
}

std::string count_words(const Certificate& certificate) {
  const std::string draws(draws_of(certificate.claims.front()));
  std::string words = concat(certificate.support, " of ", certificate.samples);
  switch (certificate.method) {
    case Method::scenario:
      words += concat(" ", draws, " may support the solution");
      break;
    case Method::pick_to_learn:
      words +=
          concat(" ", draws, " outside the pilot were picked or still fail, and no other fails");
      break;
    case Method::hold_out:
      words += concat(" held-out ", draws, " fail");
      break;
  }
  if (certificate.candidates > 1) words += concat("; beta is divided by ", certificate.candidates);
  return words;
}

}  // namespace

std::string Claim::text() const {
  if (status != Status::ok)
    return concat("The certificate is vacuous: these ", draws_of(*this),
                  " promise nothing about new ones.");
  std::string words(metric_named(metric).words);
  fill_in(words, "{limit}", "at most " + percent_up(limit));
  fill_in(words, "{tolerance}", number_up(tolerance.value_or(0), 4));
  fill_in(words, "{metric}", metric);
  return concat(opening(joint_beta), words, subgroup ? " of class " + subgroup->value : "", ".");
}

std::string bound_words(std::string_view name, const Bound& bound) {
  if (!bounds::describe(name).is_probability)
    return "the mean loss is at most " + number_up(bound.upper);
  if (!bound.lower) return "the risk is at most " + percent_up(bound.upper);
  return concat("the risk is between ", percent_down(*bound.lower), " and ",
                percent_up(bound.upper));
}

std::string premise_of(std::string_view draws) {
  return concat("assumes that new ", draws,
                " are drawn independently from the same source as these");
}

Statement statement_of(const Certificate& certificate) {
  const Claim& first = certificate.claims.front();
  Statement statement{.headline = first.text(), .count = count_words(certificate)};
  const auto says_something = [](const Claim& claim) { return claim.status == Status::ok; };
  if (std::ranges::none_of(certificate.claims, says_something)) return statement;
  if (!certificate.classes.empty()) {
    statement.headline =
        certificate.status == Status::ok
            ? concat(opening(certificate.beta), "this model misclassifies at most ",
                     percent_up(certificate.upper), " of new rows of each class.")
            : "The certificate is vacuous for some classes. " + opening(certificate.beta) +
                  "it misclassifies:";
  }
  for (const ClassCertificate& part : certificate.classes) {
    statement.parts.push_back(concat("at most ", percent_up(part.upper), " of new rows of class ",
                                     part.label, " (", part.support, " of its ", part.samples,
                                     " rows count)"));
  }
  statement.premise = premise_of(draws_of(first));
  if (std::ranges::count(certificate.assumptions, kRandomOrder) > 0)
    statement.conditions.emplace_back(kRandomOrderWords);
  if (first.metric == "violation" && first.tolerance.value_or(0) > 0) {
    statement.conditions.push_back("a scenario is violated when a constraint fails by more than " +
                                   number_up(*first.tolerance));
  }
  return statement;
}

}  // namespace riskcert
