// With many rows, a sample already tells on which side of its hinge nearly every row ends. Only a
// band of doubtful rows goes to the interior-point method; the rest enter as one summed row for
// each kind of hinge, and any that then turn out to be on the wrong side join the band
// (Portnoy and Koenker, Statistical Science 12, 1997).
#include "learners/svm/solver/screening.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "core/random.hpp"
#include "learners/svm/solver/interior_point.hpp"
#include "numerics/linear.hpp"

namespace riskcert {
namespace {

constexpr std::size_t kSampleRatio = 6;

class Screening {
 public:
  Screening(const HingeProgram& program, const SolverOptions& options, Context& context)
      : program_(program),
        options_(options),
        context_(context),
        scale_(residual_scale(program)),
        unknowns_(program.points.columns() + program.offsets.size()) {
    std::map<std::tuple<std::size_t, double, double>, std::vector<std::size_t>> by_bounds;
    for (std::size_t j = 0; j < program.hinges.size(); ++j) {
      const Hinge& hinge = program.hinges[j];
      by_bounds[{hinge.offset, hinge.lower, hinge.upper}].push_back(j);
    }
    Random random(0);
    for (auto& [bounds, hinges] : by_bounds) {
      random.shuffle(hinges);
      kinds_.push_back(std::move(hinges));
    }
  }

  /// Solves for one in `thinning` of each kind's hinges, weighted to stand for all of them.
  LinearSolution solve_sample(std::size_t thinning) {
    std::vector<Group> groups;
    std::size_t count = 0;
    for (const std::vector<std::size_t>& kind : kinds_) {
      const std::size_t taken =
          std::min(kind.size(), std::max(kind.size() / thinning, 4 * unknowns_));
      Group& group = groups.emplace_back();
      group.weight = static_cast<double>(kind.size()) / static_cast<double>(taken);
      group.outside.assign(kind.data(), kind.data() + taken);
      std::sort(group.outside.begin(), group.outside.end());
      count += taken;
    }
    if (count <= 4000 + 60 * unknowns_ || thinning > program_.hinges.size()) {
      for (Group& group : groups) std::swap(group.band, group.outside);
      return solve_band(groups, {});
    }

    LinearSolution solution = solve_sample(thinning * kSampleRatio);
    std::vector<double> sides = residuals(groups, solution.theta);
    // The sample misplaces the boundary by about sqrt(unknowns / its size).
    double share =
        2 * std::sqrt(static_cast<double>(unknowns_ * kSampleRatio) / static_cast<double>(count));
    for (Group& group : groups) widen_band(group, sides, share);
    while (solution.status != SolveStatus::time_limit) {
      solution = solve_band(groups, sides);
      const std::vector<double> found = residuals(groups, solution.theta);
      const auto is_misplaced = [&](std::size_t j) { return (found[j] > 0) != (sides[j] > 0); };
      double misplaced = 0;
      for (const Group& group : groups) {
        misplaced += static_cast<double>(
            std::count_if(group.outside.begin(), group.outside.end(), is_misplaced));
      }
      // A sample only has to be near its optimum.
      if (misplaced <= (thinning == 1 ? 0 : static_cast<double>(unknowns_))) break;
      const bool is_far_off = misplaced > 0.2 * share * static_cast<double>(count);
      for (Group& group : groups) {
        is_far_off ? widen_band(group, sides, share) : move_to_band(group, is_misplaced);
      }
      share *= is_far_off ? 2 : 1;
    }
    return solution;
  }

 private:
  struct Group {
    double weight = 1;
    std::vector<std::size_t> band;
    std::vector<std::size_t> outside;
  };

  template <class Predicate>
  static void move_to_band(Group& group, const Predicate& moves) {
    std::copy_if(group.outside.begin(), group.outside.end(), std::back_inserter(group.band), moves);
    std::erase_if(group.outside, moves);
  }

  void widen_band(Group& group, const std::vector<double>& sides, double share) const {
    std::vector<double> distances;
    for (const std::size_t j : group.outside) distances.push_back(std::abs(sides[j]));
    const auto size = static_cast<double>(group.band.size() + group.outside.size());
    const std::size_t wanted = static_cast<std::size_t>(share * size) + 4 * unknowns_;
    double limit = kInfinity;
    if (wanted < distances.size()) {
      std::nth_element(distances.data(), &distances[wanted], distances.data() + distances.size());
      limit = distances[wanted];
    }
    move_to_band(group, [&](std::size_t j) { return !(std::abs(sides[j]) > limit); });
  }

  std::vector<double> residuals(const std::vector<Group>& groups,
                                const std::vector<double>& theta) {
    const std::size_t columns = program_.points.columns();
    const LinearFunction score(Matrix::view(1, columns, theta.data()), 0);
    std::vector<double> values(program_.hinges.size());
    for (const Group& group : groups) {
      context_.for_ranges(group.outside.size(), 4096, [&](std::size_t begin, std::size_t end) {
        for (std::size_t at = begin; at < end; ++at) {
          const Hinge& hinge = program_.hinges[group.outside[at]];
          values[group.outside[at]] =
              hinge.target - score(program_.points.row(hinge.point)) -
              (program_.offsets.empty() ? 0 : theta[columns + hinge.offset]);
        }
      });
    }
    return values;
  }

  [[nodiscard]] Hinge weighted(std::size_t j, double weight) const {
    Hinge hinge = program_.hinges[j];
    hinge.lower *= weight;
    hinge.upper *= weight;
    return hinge;
  }

  /// Adds the mean of `hinges` as one row that carries the weight of all.
  void add_mean(LinearRows& rows, const std::vector<std::size_t>& hinges, double weight) const {
    const auto count = static_cast<double>(hinges.size());
    std::vector<long double> sums(program_.points.columns());
    long double targets = 0;
    for (const std::size_t j : hinges) {
      const Matrix::Row x = program_.points.row(program_.hinges[j].point);
      for (std::size_t k = 0; k < x.values.size(); ++k) sums[x.column(k)] += x.values[k];
      targets += program_.hinges[j].target;
    }
    std::vector<double> mean;
    mean.reserve(sums.size());
    for (const long double sum : sums) mean.push_back(static_cast<double>(sum / count));
    Hinge hinge = weighted(hinges.front(), weight * count);
    hinge.target = static_cast<double>(targets / count);
    rows.add(hinge, {mean});
  }

  LinearSolution solve_band(const std::vector<Group>& groups, const std::vector<double>& sides) {
    std::size_t count = groups.size();
    for (const Group& group : groups) count += group.band.size();
    LinearRows rows(program_.points.columns(), program_.offsets, count);
    std::vector<double> coefficients(program_.hinges.size());
    for (const Group& group : groups) {
      for (const std::size_t j : group.band) {
        rows.add(weighted(j, group.weight), program_.points.row(program_.hinges[j].point));
      }
    }
    for (const Group& group : groups) {
      std::vector<std::size_t> paying;
      for (const std::size_t j : group.outside) {
        coefficients[j] = sides[j] > 0 ? program_.hinges[j].upper : program_.hinges[j].lower;
        if (coefficients[j] != 0) paying.push_back(j);
      }
      if (!paying.empty()) add_mean(rows, paying, group.weight);
    }
    LinearSolution solution = solve_by_interior_point(rows, scale_, options_, context_);
    std::size_t row = 0;
    for (const Group& group : groups) {
      for (const std::size_t j : group.band) {
        coefficients[j] = std::clamp(solution.coefficients[row++], program_.hinges[j].lower,
                                     program_.hinges[j].upper);
      }
    }
    solution.coefficients = std::move(coefficients);
    return solution;
  }

  const HingeProgram& program_;
  const SolverOptions& options_;
  Context& context_;
  double scale_;
  std::size_t unknowns_;
  std::vector<std::vector<std::size_t>> kinds_;  // hinges with the same offset and bounds, shuffled
};

}  // namespace

Solution solve_by_screening(const HingeProgram& program, const SolverOptions& options,
                            Context& context) {
  LinearSolution solution = Screening(program, options, context).solve_sample(1);
  solution.theta.resize(program.points.columns());
  return {std::move(solution.coefficients),
          Matrix::dense(1, program.points.columns(), std::move(solution.theta)), solution.status};
}

}  // namespace riskcert
