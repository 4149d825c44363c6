#include "learners/svm/duels.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/exact_sum.hpp"
#include "core/random.hpp"

namespace riskcert {
namespace {

// Up to here, all duels in vector instructions cost less than the few that a vote needs one by one.
constexpr std::size_t kFewClasses = 24;
constexpr std::size_t kRowsPerTask = 8 * kLanes;

/// Each thread's kernel values, a row of centres for each lane.
struct KernelRows {
  Buffer values;
};

}  // namespace

double Ballot::function(std::size_t pair) const { return checked_function(function_(pair)); }

double Ballot::score(std::size_t first, std::size_t second) const {
  return score(first * (2 * records_.size() - first - 1) / 2 + second - first - 1);
}

// A class duels only until it has lost more often than is allowed, and the allowance rises until
// some class finishes within it. That takes a few duels a class, instead of one for every pair.
std::size_t Ballot::winner() {
  const std::size_t count = records_.size();
  std::ranges::fill(records_, Record{});
  for (std::size_t allowed = 0;; ++allowed) {
    for (std::size_t own = 0; own < count; ++own) {
      Record& record = records_[own];
      while (record.losses <= allowed && record.met < count - 1) {
        const std::size_t ahead = own + ++record.met;
        const std::size_t other = ahead < count ? ahead : ahead - count;
        if (records_[other].met >= count - record.met) continue;  // it has come round to this one
        const auto [first, second] = std::minmax(own, other);
        ++records_[score(first, second) > 0 ? first : second].losses;
      }
      if (record.losses <= allowed) return own;
    }
  }
}

double Ballot::worst_duel(std::size_t own) const {
  double worst = -kInfinity;
  for (std::size_t other = 0; other < records_.size(); ++other) {
    if (other != own) worst = std::max(worst, own < other ? score(own, other) : -score(other, own));
  }
  return worst;
}

Duels::Duels(const Kernel& kernel, const Fit& fit, Context& context)
    : kernel_(kernel), points_(fit.centres), classes_(fit.classes.size()) {
  for (const Machine& machine : fit.machines) offsets_.push_back(machine.offsets[0]);
  if (kernel.kind == KernelKind::linear) {
    for (const Machine& machine : fit.machines)
      linear_.emplace_back(machine.weights, machine.weights.entries());
  } else if (classes_ <= kFewClasses) {
    together_.emplace(expansions_of(kernel, fit, context));
  } else {
    centres_.emplace(kernel, points_, choose_form(kernel, points_), context);
    for (const Machine& machine : fit.machines)
      starts_.push_back(starts_.back() + machine.terms.centres.size());
    term_centres_.reserve(starts_.back());
    term_weights_.reserve(starts_.back());
    for (const Machine& machine : fit.machines) {
      const auto& [centres, weights] = machine.terms;
      term_centres_.insert(term_centres_.end(), centres.begin(), centres.end());
      term_weights_.insert(term_weights_.end(), weights.begin(), weights.end());
    }
  }
}

void Duels::for_each_row(const Matrix& points, Context& context, const Visit& visit) const {
  if (together_) return visit_together(points, context, visit);
  if (centres_) return visit_singly(points, context, visit);
  visit_linear(points, context, visit);
}

void Duels::visit_linear(const Matrix& points, Context& context, const Visit& visit) const {
  context.for_ranges(points.rows(), kRowsPerTask, [&](std::size_t begin, std::size_t end) {
    std::size_t i = begin;
    Ballot ballot(offsets_, classes_,
                  [&](std::size_t pair) { return linear_[pair](points.row(i)); });
    for (; i < end; ++i) visit(i, ballot);
  });
}

void Duels::visit_together(const Matrix& points, Context& context, const Visit& visit) const {
  context.for_ranges(points.rows(), 2 * kLanes, [&](std::size_t begin, std::size_t end) {
    const std::vector<double> values =
        together_.value().evaluate(points, indices_between(begin, end), context);
    std::size_t i = begin;
    Ballot ballot(offsets_, classes_,
                  [&](std::size_t pair) { return values[pair * (end - begin) + i - begin]; });
    for (; i < end; ++i) visit(i, ballot);
  });
}

void Duels::visit_singly(const Matrix& points, Context& context, const Visit& visit) const {
  const std::size_t count = points_.rows();
  const std::size_t step = padded(count) + kPadding / 2;  // so that no two rows share a cache set
  context.for_ranges(points.rows(), kLanes, [&](std::size_t begin, std::size_t end) {
    const std::shared_ptr<KernelRows> rows = context.lease<KernelRows>();
    rows->values.reserve(kLanes * step);
    Centres::Panel panel(centres_.value());
    panel.load(points, indices_between(begin, end));
    for (std::size_t first = 0; first < count; first += Centres::kBlockRows) {
      const std::size_t size = std::min(Centres::kBlockRows, count - first);
      const double* block = panel.block(first, size);
      for (std::size_t lane = 0; lane < end - begin; ++lane) {
        double* row = rows->values.data() + lane * step + first;
        for (std::size_t j = 0; j < size; ++j) row[j] = block[j * kLanes + lane];
      }
    }
    const double* row = rows->values.data();
    Ballot ballot(offsets_, classes_, [&](std::size_t pair) { return sum_of(pair, row); });
    for (std::size_t i = begin; i < end; ++i, row += step) visit(i, ballot);
  });
}

// Each term meets at most kTermsPerCarry roundings before its sum is carried: one as a product, and
// then at most one for each term of its own strand and two as the strands are joined.
double Duels::sum_of(std::size_t pair, const double* kernel_values) const {
  constexpr std::size_t kStrands = 4;
  constexpr std::size_t kTermsPerPart = kStrands * (kTermsPerCarry - 2 * kStrands);
  const auto term = [&](std::size_t t) {
    return term_weights_[t] * kernel_values[term_centres_[t]];
  };
  CompensatedSum<double> sum;
  for (std::size_t t = starts_[pair]; t < starts_[pair + 1];) {
    const std::size_t end = std::min(t + kTermsPerPart, starts_[pair + 1]);
    std::array<double, kStrands> strands{};
    for (; t + kStrands <= end; t += kStrands) {
      for (std::size_t s = 0; s < kStrands; ++s) strands[s] += term(t + s);
    }
    for (; t < end; ++t) strands[0] += term(t);
    sum.add((strands[0] + strands[1]) + (strands[2] + strands[3]));
  }
  return sum.value();
}

std::vector<double> Duels::errors(std::size_t length) const {
  std::vector<double> bounds;
  if (together_) {
    for (const Expansions::Errors& errors : together_->errors(length))
      bounds.push_back(errors.plain);
    return bounds;
  }
  const double relative = centres_.value().value_error(length) + (kTermsPerCarry + 3) * kRoundoff;
  std::vector<double> norms(points_.rows());
  for (std::size_t j = 0; j < norms.size(); ++j)
    norms[j] = 1.01 * std::sqrt(kernel_.diagonal(points_.row(j)));
  for (std::size_t pair = 0; pair < offsets_.size(); ++pair) {
    double size = 0;
    for (std::size_t t = starts_[pair]; t < starts_[pair + 1]; ++t)
      size += std::abs(term_weights_[t]) * norms[term_centres_[t]];
    bounds.push_back(size * relative);
  }
  return bounds;
}

}  // namespace riskcert
