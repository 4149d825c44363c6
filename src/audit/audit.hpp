#pragma once

#include "audit/subjects.hpp"
#include "core/names.hpp"
#include "riskcert/study.hpp"

namespace riskcert {

inline constexpr Names<Verdict, 4> kVerdictNames{nullptr,
                                                 {"vacuous", "holds", "undecided", "false"}};

/// `audit` of just these procedures, which is how the audit itself is tested.
Experiment audit_of(std::vector<Subject> subjects, const AuditOptions& options);

}  // namespace riskcert
