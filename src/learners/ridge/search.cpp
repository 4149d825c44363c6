// The stages of `search`: candidates on a sample, their average, and training on the whole pilot.
#include <algorithm>
#include <cmath>
#include <map>

#include "core/random.hpp"
#include "learners/ridge/ensemble.hpp"
#include "learners/ridge/finish.hpp"
#include "learners/ridge/growth.hpp"
#include "table/cells.hpp"
#include "table/roles.hpp"

namespace riskcert::ridge {
namespace {

constexpr std::size_t kMostCheckedRows = 2000;
constexpr std::size_t kLeastCheckedRows = 100;
constexpr std::size_t kMostMembers = 6;
/// Of the members that are trained on more rows than they have centres.
constexpr std::size_t kMostLargeMembers = 3;
/// SearchLimits on rows^2 x columns in the search, and on rows x centres^2 for one large member.
constexpr double kSearchWork = 2e9;
constexpr double kTrainingWork = 5e11;
/// Keeps the stored centres of a very wide table within reason.
constexpr std::size_t kMostCentreCells = std::size_t{1} << 23U;

std::vector<bool> columns_with_gaps(const Table& table, std::span<const std::size_t> rows) {
  std::vector<bool> has_gaps(table.cells.is_sparse() ? 0 : table.cells.columns());
  for (const std::size_t i : rows) {
    for (std::size_t j = 0; j < has_gaps.size(); ++j) {
      if (std::isnan(table.cells.row(i).values[j])) has_gaps[j] = true;
    }
  }
  return has_gaps;
}

/// Moves whole units of at most `most` rows in all to the end, and returns how many rows that is.
std::size_t set_aside(const std::vector<std::size_t>& units, std::vector<std::size_t>& rows,
                      std::size_t most) {
  std::map<std::size_t, std::size_t> sizes;
  for (const std::size_t i : rows) ++sizes[units[i]];
  std::map<std::size_t, bool> is_aside;
  std::size_t count = 0;
  for (std::size_t k = rows.size(); k-- > 0;) {
    const std::size_t unit = units[rows[k]];
    const bool fits = count + sizes[unit] <= most;
    if (is_aside.emplace(unit, fits).second && fits) count += sizes[unit];
  }
  std::stable_partition(rows.begin(), rows.end(),
                        [&](std::size_t i) { return !is_aside[units[i]]; });
  return count;
}

class Trainer {
 public:
  Trainer(const PilotView& pilot, const SearchLimits& limits, Steps& steps, Context& context)
      : steps_(steps), context_(context) {
    const Table table = pilot.cells();
    std::vector<std::size_t> rows = first_indices(table.cells.rows());
    fitted_.preprocessor = pilot.preprocessor();
    const std::size_t row_length = 1 + table.cells.entries() / rows.size();
    const auto affordable =
        static_cast<std::size_t>(std::sqrt(kSearchWork / static_cast<double>(row_length)));
    searched_ = std::min({rows.size(), limits.search_rows, limits.centres, affordable + 1});
    most_centres_ = std::clamp(kMostCentreCells / row_length, searched_, limits.centres);
    if (searched_ < rows.size()) {
      checked_ = set_aside(pilot.units(), rows, std::min(kMostCheckedRows, rows.size() / 2));
    }
    for (const std::size_t i : rows) {
      targets_.push_back(pilot.examples().targets[i]);
      all_.units.push_back(pilot.units()[i]);
    }
    fitted_.coding = Coding::fit(targets_, pilot.classes().size());
    all_.rows = fitted_.preprocessor.apply(select_rows(table, rows), context);
    all_.targets = fitted_.coding.encode(targets_);
    has_gaps_ = columns_with_gaps(table, rows);
  }

  Fitted run() {
    learn_from_sample();
    if (searched_ == all_.size()) return std::move(fitted_);
    if (all_.size() <= most_centres_) {
      grow(leading_recipes(kMostMembers), first_indices(all_.size()), all_.size());
      return std::move(fitted_);
    }
    // An exact fit of middling size is quick, and shows which recipes gain from more rows.
    const std::size_t unchecked = all_.size() - checked_;
    const std::size_t room = most_centres_ - std::min(most_centres_, checked_);
    std::vector<std::size_t> examples = first_indices(std::max(room, searched_));
    for (std::size_t i = std::max(examples.size(), unchecked); i < all_.size(); ++i) {
      examples.push_back(i);
    }
    grow(leading_recipes(kMostMembers), examples, std::min(examples.size(), most_centres_));
    const auto affordable =
        static_cast<std::size_t>(std::sqrt(kTrainingWork / static_cast<double>(all_.size())));
    grow(leading_recipes(kMostLargeMembers), first_indices(all_.size()),
         std::max(searched_, std::min(affordable, most_centres_ * 4 / 5)));
    return std::move(fitted_);
  }

 private:
  /// Leaves a whole model of the first rows.
  void learn_from_sample() {
    const Sample sample = all_.select(first_indices(searched_));
    const std::vector<TriedSettings> candidates = find_candidates(
        sample, fit_views(all_.rows, searched_, fitted_.preprocessor.encoding(), has_gaps_),
        fitted_.coding, steps_, context_);
    const Average average =
        choose_average(candidates, sample.targets, fitted_.coding, kMostMembers);
    const TriedSettings* linear = nullptr;
    for (std::size_t c = 0; c < candidates.size(); ++c) {
      const TriedSettings& candidate = candidates[c];
      if (candidate.recipe.is_linear() &&
          (linear == nullptr || is_better(candidate.loss, linear->loss))) {
        linear = &candidate;
      }
      if (average.weights[c] == 0) continue;
      fitted_.members.push_back(
          train_member(candidate.recipe, sample.rows, sample.targets, context_));
      fitted_.members.back().weight = average.weights[c];
    }
    if (linear != nullptr) linear_ = linear->recipe;
    sort_members();
    fitted_.centres = sample.rows;
    fitted_.trained_rows = searched_;
    const std::span<const double> targets = std::span(targets_).first(searched_);
    if (fitted_.coding.is_regression()) {
      measure_residuals(fitted_, average.scores,
                        fit_spread(fitted_, sample, average.scores, context_), targets);
    } else {
      calibrate(fitted_, average.scores, targets, context_);
    }
  }

  /// The recipes of the heaviest kernels, and the linear one, which is cheap on any number of rows.
  [[nodiscard]] std::vector<MemberSettings> leading_recipes(std::size_t kernels) const {
    std::vector<MemberSettings> leading;
    for (const Member& member : fitted_.members) {
      if (!member.recipe.is_linear() && leading.size() < kernels) {
        leading.push_back(member.recipe);
      }
    }
    if (linear_) leading.push_back(*linear_);
    return leading;
  }

  /// Trains on `examples`, which end with the checked ones, and takes the result unless it is
  /// worse.
  void grow(const std::vector<MemberSettings>& recipes, std::span<const std::size_t> examples,
            std::size_t centres) {
    if (steps_.is_cut_short()) return;
    const Sample sample = all_.select(examples);
    std::vector<Member> members;
    std::vector<TriedSettings> candidates;
    for (const MemberSettings& recipe : recipes) {
      context_.report("training",
                      static_cast<double>(members.size()) / static_cast<double>(recipes.size()));
      std::optional<Checked> trained =
          train_and_check(recipe, sample, centres, checked_, steps_, context_);
      if (!trained) break;
      members.push_back(std::move(trained->member));
      candidates.push_back({.scores = std::move(trained->scores)});
    }
    // Part of an average beats the whole of the first one only with far more rows.
    if (members.empty() || (members.size() < recipes.size() && sample.size() < 2 * searched_))
      return;
    const Sample checked = all_.select(indices_between(all_.size() - checked_, all_.size()));
    // Units too large to set aside leave nothing to weigh the members by.
    Average average{std::vector(members.size(), 1 / static_cast<double>(members.size()))};
    if (checked_ >= kLeastCheckedRows) {
      average = choose_average(candidates, checked.targets, fitted_.coding, kMostMembers);
      if (!is_better(average.loss, checked_loss_)) return;
      checked_loss_ = average.loss;
    }
    fitted_.members.clear();
    for (std::size_t m = 0; m < members.size(); ++m) {
      members[m].weight = average.weights[m];
      if (members[m].weight > 0) fitted_.members.push_back(std::move(members[m]));
    }
    sort_members();
    fitted_.centres = rows_between(sample.rows, 0, centres);
    fitted_.trained_rows = sample.size();
    if (checked_ >= kLeastCheckedRows) reassess(checked.rows, average.scores);
  }

  /// Calibrates the present model by its out-of-fold `scores` on the checked rows.
  void reassess(const Matrix& rows, const Grid& scores) {
    const std::span<const double> targets = std::span(targets_).last(checked_);
    if (fitted_.spread) {
      const Scorer spread(fitted_.spread->member, fitted_.centres, context_);
      measure_residuals(fitted_, scores, spread(rows, context_), targets);
    } else {
      calibrate(fitted_, scores, targets, context_);
    }
  }

  void sort_members() {
    // Weights are multiples of a tenth or so, but for rounding.
    std::ranges::stable_sort(fitted_.members, std::greater(),
                             [](const Member& member) { return std::round(member.weight * 1e6); });
  }

  Steps& steps_;
  Context& context_;
  Fitted fitted_;
  std::optional<MemberSettings> linear_;
  /// The pilot, with the checked examples last.
  Sample all_;
  std::vector<double> targets_;
  std::vector<bool> has_gaps_;
  std::size_t searched_ = 0;
  std::size_t checked_ = 0;
  std::size_t most_centres_ = 0;
  /// Of the present model on the checked examples, once that is known.
  double checked_loss_ = std::numeric_limits<double>::max();
};

}  // namespace

SearchResult search(const PilotView& pilot, const SearchLimits& limits, Context& context) {
  if (pilot.examples().size() == 0) fail("the pilot has no rows to learn from");
  Steps steps(limits.deadline, limits.steps);
  const Ensemble predictor(
      std::make_shared<const Fitted>(Trainer(pilot, limits, steps, context).run()));
  return {predictor, steps.count(), !steps.is_cut_short()};
}

}  // namespace riskcert::ridge
