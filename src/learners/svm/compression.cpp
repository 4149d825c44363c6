#include "learners/svm/compression.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "learners/svm/duels.hpp"

namespace riskcert {
namespace {

// So that a finished training seldom loses its proof to a time limit.
constexpr double kSecondsOfGrace = 0.3;

/// One program's share of a `Compression`.
struct Part {
  std::vector<std::size_t> counted;
  double drift = 0;
  double radius = 0;
  double norm = 0;
  double objective = 0;
  double gap = 0;
};

Part part_of(const Subproblem& task, const Accuracy& accuracy, const Machine& machine) {
  Part part{
      .counted = {},
      .radius = *std::max_element(accuracy.feature_norms.begin(), accuracy.feature_norms.end()),
      .norm = accuracy.norm,
      .objective = task.objective_scale * accuracy.objective + task.objective_shift,
      .gap = task.objective_scale * accuracy.gap};
  double misplacement = 0;
  for (std::size_t g = 0; g < machine.offsets.size(); ++g) {
    misplacement = std::max(misplacement, std::abs(machine.offsets[g] - accuracy.offsets[g]));
  }
  part.drift = accuracy.drift + misplacement;
  for (std::size_t j = 0; j < accuracy.may_be_active.size(); ++j) {
    const std::size_t example = task.examples[task.program.hinges[j].point];
    if (accuracy.may_be_active[j] && example != Subproblem::kNoExample)
      part.counted.push_back(example);
  }
  return part;
}

/// A new row may be as long as any class's longest, and the drift grows at most in proportion.
/// If all of a pair's rows are 0, so is the optimum's w.
double drift_within(const Part& part, double radius) {
  if (part.radius == radius) return part.drift;
  return part.radius == 0 ? part.drift + part.norm * radius : part.drift * (radius / part.radius);
}

/// Machines that share their centres may compute kernel values otherwise than each would alone.
void add_shared_rounding(std::vector<Part>& parts, const Kernel& kernel, const Fit& fit,
                         const Examples& examples, Context& context) {
  const std::vector<double> errors =
      Duels(kernel, fit, context).errors(longest_row(examples.points));
  for (std::size_t index = 0; index < parts.size(); ++index) {
    parts[index].drift += errors[index] * parts[index].radius;
  }
}

Compression nothing_proved(const HingeModel& svm, const Examples& examples) {
  return {.may_count = std::vector<bool>(examples.size(), true),
          .needs_longest_row = !svm.setup().kernel.is_bounded(),
          .drift = kInfinity,
          .objective = kInfinity,
          .gap = kInfinity,
          .feature_norms = {},
          .scores = {},
          .is_cut = true};
}

}  // namespace

Compression compress(const HingeModel& svm, const Examples& examples, Training& training,
                     const Refinement& refinement, Context& context, const Deadline& deadline) {
  Fit& fit = training.fit;
  Compression compression;
  std::vector<Part> parts(fit.machines.size());
  const Classes classes = group_by_class(svm, examples);
  context.report("certifying", 0.95);
  const Deadline cutoff =
      deadline.earlier_by(training.status == SolveStatus::time_limit ? 0 : -kSecondsOfGrace);
  std::atomic<bool> is_cut = false;
  context.for_each(parts.size(), [&](std::size_t index) {
    Machine& machine = fit.machines[index];
    const Solution& solution = training.solutions[index];
    if (has_duels(fit) && cutoff.has_passed()) {
      is_cut = true;
      if (machine.offsets.empty())
        machine.offsets =
            offsets_of(svm.task(examples, classes, index, context).program, solution, context);
      return;
    }
    const Subproblem task = svm.task(examples, classes, index, context);
    Accuracy accuracy = assess(task.program, solution, context, refinement);
    if (machine.offsets.empty()) machine.offsets = accuracy.offsets;
    parts[index] = part_of(task, accuracy, machine);
    if (index == 0) compression.needs_longest_row = !task.program.kernel.is_bounded();
    if (parts.size() > 1) return;
    compression.norm = accuracy.norm;
    compression.feature_norms = std::move(accuracy.feature_norms);
    compression.scores = std::move(accuracy.scores);
  });
  if (is_cut) return nothing_proved(svm, examples);
  if (has_duels(fit) && fit.centres.rows() > 0) {
    add_shared_rounding(parts, svm.setup().kernel, fit, examples, context);
  }

  double radius = 0;
  for (const Part& part : parts) radius = std::max(radius, part.radius);
  compression.may_count.resize(examples.size());
  for (const Part& part : parts) {
    for (const std::size_t example : part.counted) compression.may_count[example] = true;
    const double drift = drift_within(part, radius);
    compression.drift = std::isnan(drift) ? kInfinity : std::max(compression.drift, drift);
    compression.objective += part.objective;
    compression.gap += part.gap;
  }
  return compression;
}

}  // namespace riskcert
