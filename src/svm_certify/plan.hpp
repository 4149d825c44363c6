// From a table and options to a plan: the only place where an SVM's pilot is drawn.
#pragma once

#include <functional>

#include "engine/train.hpp"
#include "learners/svm/svm_learner.hpp"
#include "sampling/split.hpp"
#include "svm_certify/options.hpp"

namespace riskcert {

Method default_method(ModelKind kind);

/// From the values that this kind of model reads.
Split split_for(const Table& table, const Options& options, Context& context);

/// Checks the options, and fills in the method, the scaling and the pilot's share. It reads the
/// table's size and the rows that a pilot would take, and no others.
Options resolve(Options options, const Table& table, const Split& split);

/// `options` have been through `resolve`.
std::shared_ptr<const Prepared> prepare(const Table& table, const Split& split,
                                        const Options& options, Context& context);
TrainingPlan plan_training(std::shared_ptr<const Prepared> prepared, const Options& options);

/// Trains one candidate, and bounds its failures.
Outcome train_svm(std::shared_ptr<const Prepared> prepared, const Options& options,
                  const Deadline& deadline, Context& context, const Training* start = nullptr);
inline SvmLearner& svm_learner_of(const Outcome& outcome) {
  return dynamic_cast<SvmLearner&>(*outcome.learner);
}

/// Makes the chosen outcome's claims, and gives the result's details: the evidence, the comparison
/// and the advice.
json::object conclude_svm(const TrainingPlan& plan, const Options& options, Outcome& outcome,
                          const Deadline& deadline, Context& context);
/// `certify`, with the pilot drawn in a given order.
Model certify(const Table& table, const Split& split, const Options& options, Context& context);
/// Those that a model from `certify` or `select` was trained by.
Options svm_options_of(const Model::State& state);

/// `check_test`. A model without a pilot refuses a missing cell, so this then refuses one too.
void check_svm_test(const Table& table, const Table& test, const Options& options,
                    const std::function<bool(const Split&)>& may_have_pilot, Context& context);

}  // namespace riskcert
