// Every sentence that states a claim, for the command, Python and the report alike.
#pragma once

#include <string>
#include <vector>

#include "riskcert/certificate.hpp"

namespace riskcert {

struct Statement {
  std::string headline;
  /// The claims that the headline sums up, if there are several.
  std::vector<std::string> parts{};
  /// That the draws are independent, and what else a reader must know so as not to misread them.
  std::string premise{};
  std::vector<std::string> conditions{};
  /// What the bound counted.
  std::string count{};
};

Statement statement_of(const Certificate& certificate);

/// "the risk is at most 24.1%", for a bound from numbers alone that is not vacuous.
std::string bound_words(std::string_view name, const Bound& bound);

inline constexpr std::string_view kRandomOrderWords =
    "assumes that the rows are in random order, not sorted; the seed \"random\" removes that need";

inline constexpr std::string_view kRefutationCauses =
    "the two files may not share a source, or their rows may not be independent";

std::string premise_of(std::string_view draws);

}  // namespace riskcert
