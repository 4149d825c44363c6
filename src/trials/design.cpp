#include "trials/design.hpp"

#include <set>

#include "riskcert/option_records.hpp"

namespace riskcert {

std::string_view Description::header() const {
  return command == "study" ? kStudyHeader : kAuditHeader;
}

void Description::check() const {
  constexpr std::size_t kMostTrials = 100'000'000;
  if (settings.empty()) fail("the ", command, " has no settings");
  const std::size_t most = kMostTrials / settings.size();
  if (trials < 1 || trials > most)
    fail(option::trials, " is ", trials, ", but must be from 1 to ", most);
  std::set<std::string_view> seen;
  for (const std::string& setting : settings) {
    if (!seen.insert(setting).second) fail(option::setting, " names ", setting, " twice");
  }
}

}  // namespace riskcert
