// From a table and options to examples: the only place where a model's pilot is drawn.
#pragma once

#include <string>
#include <vector>

#include "features/preprocessor.hpp"
#include "learners/svm/hinge_model.hpp"
#include "riskcert/options.hpp"
#include "sampling/split.hpp"

namespace riskcert {

Method default_method(ModelKind kind);

/// From the values that this kind of model reads.
Split split_for(const Table& table, const Options& options, Context& context);

/// Checks the options, and fills in the method, the scaling and the pilot's share. It reads the
/// table's size and the rows that a pilot would take, and no others.
Options resolve(Options options, const Table& table, const Split& split);

struct Prepared {
  Pilot pilot;
  Preprocessor preprocessor;
  /// The table's labels; empty unless the model is a classifier.
  std::vector<std::string> classes;
  Examples examples;
  PilotExamples pilot_examples;

  [[nodiscard]] std::unique_ptr<HingeModel> svm(const ModelOptions& options,
                                                Context& context) const {
    return make_hinge_model(fit_setup(options, pilot_examples, classes, context));
  }
};

/// `options` have been through `resolve`.
Prepared prepare(const Table& table, const Split& split, const Options& options, Context& context);

/// The targets of a later table, for a model that was trained with `classes`.
std::vector<double> targets_for(Job job, const Table& table,
                                const std::vector<std::string>& classes);

/// Identifies the examples, in their order, whatever file they came from.
std::string digest_of(const std::vector<std::string>& classes,
                      const std::vector<std::uint64_t>& row_hashes,
                      const std::vector<double>& targets);

}  // namespace riskcert
