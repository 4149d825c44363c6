#include "learners/svm/solver/merged_program.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "core/row_hash.hpp"

namespace riskcert {

MergedProgram::MergedProgram(const HingeProgram& original, const Matrix& points, Context& context)
    : original_(original), merged_{original.kernel, points, {}, original.offsets} {
  const std::vector<std::size_t> firsts = first_copies(points, row_hashes(points, context));
  std::vector<bool> is_repeated(points.rows());
  for (std::size_t i = 0; i < firsts.size(); ++i) {
    if (firsts[i] != i) is_repeated[firsts[i]] = true;
  }
  std::map<std::tuple<std::size_t, double, std::size_t, bool>, std::size_t> seen;
  for (Hinge hinge : original.hinges) {
    hinge.point = firsts[hinge.point];
    std::size_t place = merged_.hinges.size();
    if (is_repeated[hinge.point]) {
      place = seen.try_emplace({hinge.point, hinge.target, hinge.offset, hinge.upper > 0}, place)
                  .first->second;
    }
    if (place == merged_.hinges.size()) {
      merged_.hinges.push_back(hinge);
    } else {
      merged_.hinges[place].lower += hinge.lower;
      merged_.hinges[place].upper += hinge.upper;
    }
    merged_hinge_.push_back(place);
  }
}

std::vector<double> MergedProgram::merge(std::span<const double> coefficients) const {
  std::vector<double> sums(merged_.hinges.size());
  for (std::size_t j = 0; j < std::min(coefficients.size(), merged_hinge_.size()); ++j) {
    sums[merged_hinge_[j]] += coefficients[j];
  }
  return sums;
}

Solution MergedProgram::split(Solution solution) const {
  std::vector<double> shares;
  for (std::size_t j = 0; j < merged_hinge_.size(); ++j) {
    const Hinge& whole = merged_.hinges[merged_hinge_[j]];
    double& rest = solution.coefficients[merged_hinge_[j]];
    shares.push_back(std::clamp(rest, original_.hinges[j].lower, original_.hinges[j].upper));
    // At a bound every copy is at its own, which subtracting would miss by a rounding.
    if (rest != whole.lower && rest != whole.upper) rest -= shares.back();
    if (!solution.scores.empty())
      solution.scores[original_.hinges[j].point] = solution.scores[whole.point];
  }
  solution.coefficients = std::move(shares);
  return solution;
}

}  // namespace riskcert
