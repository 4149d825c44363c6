// Whether fresh rows contradict a certificate by more than chance would.
#pragma once

#include <string>
#include <vector>

#include "assess/answers.hpp"
#include "core/context.hpp"
#include "table/labels.hpp"

namespace riskcert {

/// Refuses a test table on which no model for this job could be judged. `classes` are the training
/// table's, if the job is to classify.
void check_test_table(const Table& training, const Table& test, Job job,
                      const std::vector<std::string>& classes, const Protocol& protocol,
                      Context& context);

/// Whether the answers on the test table refute one of the claims. `classes` has each row's
/// position among those of a certificate for each class. The level of the test is shared by the
/// claims of so many `certificates`.
TestResult test_of(const Certificate& certificate, const Answers& answers, const Table& test,
                   const Protocol& protocol, Context& context, std::span<const double> classes = {},
                   std::size_t certificates = 1);

double share_of(const std::vector<bool>& failed);
/// After a refutation, no requirement is met.
void record_test(Result& result, TestResult test);

}  // namespace riskcert
