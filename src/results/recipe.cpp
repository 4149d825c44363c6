#include "results/recipe.hpp"

#include "riskcert/text.hpp"
#include "table/cells.hpp"

namespace riskcert {
namespace {

std::uint64_t version_in(const Field& recipe, std::string_view name, std::uint64_t latest) {
  for (std::uint64_t version = 1; version <= latest; ++version) {
    if (recipe[name].text() == concat(name, "/", version)) return version;
  }
  reject_unknown(recipe[name]);
}

}  // namespace

void reject_unknown(const Field& stored) {
  stored.reject(concat("is ", in_quotes(stored.text()),
                       ", which this riskcert does not have; a later version may"));
}

json::object to_json(const Recipe& recipe) {
  return {{"learner", recipe.learner.empty() ? json::value() : json::value(recipe.learner)},
          {"reading", concat("reading/", recipe.reading)},
          {"bounds", concat("bounds/", recipe.bounds)},
          {"search", concat("search/", recipe.search)}};
}

Recipe recipe_in(const Field& file) {
  const Field stored = file["recipe"];
  return {stored.text_at("learner"), version_in(stored, "reading", kReadingRules),
          version_in(stored, "bounds", kBoundsVersion),
          version_in(stored, "search", kSearchVersion)};
}

}  // namespace riskcert
