#include "methods/question.hpp"
#include "methods/refutation.hpp"
#include "programs/details.hpp"

namespace riskcert {

ProgramResult with_test(ProgramResult result, const Program& program, const Table& test) {
  Context context({.threads = 1});
  const auto run_test = [&](ProgramDecision& decision) {
    std::vector<bool> failed;
    for (const double amount : violations(program, decision.values, test))
      failed.push_back(amount > decision.tolerance);
    decision.test = test_of(decision.certificate, answers_of(failed), test, {}, context, {},
                            result.sweep.size());
    decision.test->error = share_of(failed);
  };
  run_test(result.decision);
  TestResult overall = result.decision.test.value();
  for (ProgramDecision& decision : result.sweep) {
    run_test(decision);
    // The sweep's claims are made together, so one that is refuted takes the others with it.
    if (overall.refutation.empty()) overall.refutation = decision.test->refutation;
  }
  record_test(result, std::move(overall));
  programs::describe(result);
  return result;
}

}  // namespace riskcert
