#include "series/criteria.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/random.hpp"

namespace riskcert::series {
namespace {

constexpr std::uint64_t kFoldStream = 0x666f6c64;
constexpr std::uint64_t kSplitStream = 0x73706c6974;
constexpr std::size_t kSplitsPerSize = 10;
/// The delta of Koo and Kil's experiments.
constexpr double kMcicDelta = 0.05;

/// The square root of a1 (d (1 + ln(a2 m / d)) - ln delta) / m with delta = 1 / sqrt(m), at most 1
/// (Cherkassky, Shao, Mulier and Vapnik 1999). Past d = a2 m the formula would fall, so d stops.
double vc_shortfall(double rank, double m, const VcConstants& constants) {
  const double d = std::min(rank, constants.a2 * m);
  const double growth = d * (1 + std::log(constants.a2) + std::log(m) - std::log(d));
  return std::min(1.0, std::sqrt(constants.a1 * (growth + std::log(m) / 2) / m));
}

/// Koo and Kil, JMLR 9 (2008), section 3.3 and equation 19, with each input's range mapped to
/// [-1, 1] as in their experiments: h0 times a limit on the slope along any input.
double modulus_of_continuity(const Structure& structure, const LeastSquaresFit& fit) {
  const Model& model = structure.largest;
  std::vector<double> slopes(model.inputs.size());
  for (std::size_t t = 0; t < fit.coefficients.size(); ++t) {
    for (const Factor& factor : model.terms[t]) {
      const auto k = static_cast<double>(factor.degree);
      const double steepest = model.family == Family::polynomial ? k * k : k;
      const double stretch = structure.half_ranges[factor.input] / model.scales[factor.input];
      slopes[factor.input] += std::abs(fit.coefficients[t]) * steepest * stretch;
    }
  }
  const double spacing = 2 / static_cast<double>(structure.targets.size() - 1);
  return std::pow(spacing, 1 / static_cast<double>(slopes.size())) / 2 * std::ranges::max(slopes);
}

/// Each member's mean squared error over all rows, each predicted without its fold.
std::vector<double> cross_validate(const Structure& structure, std::size_t folds,
                                   std::uint64_t seed, Context& context) {
  const std::size_t rows = structure.targets.size();
  const std::vector<std::size_t> order = Random(seed, kFoldStream).permutation(rows);
  std::vector<std::vector<double>> parts(folds);
  Context::Stage stage(context, "cross-validating", folds);
  context.for_each(folds, [&](std::size_t fold) {
    std::vector<std::size_t> training;
    std::vector<std::size_t> held_out;
    for (std::size_t i = 0; i < rows; ++i)
      (i % folds == fold ? held_out : training).push_back(order[i]);
    const double share = static_cast<double>(held_out.size()) / static_cast<double>(rows);
    const std::vector<LeastSquaresFit> fits = fit_members(structure, training, context);
    for (const MeanErrors& errors : mean_errors(structure, fits, held_out, context)) {
      parts[fold].push_back(share * errors.squared);
    }
    stage.finish_step();
  });
  std::vector<double> totals(structure.sizes.size());
  for (const std::vector<double>& part : parts) {
    for (std::size_t k = 0; k < totals.size(); ++k) totals[k] += part[k];
  }
  return totals;
}

/// An observed 1 - training error / held-out error, which `vc_shortfall` models.
struct Shortfall {
  double rank = 0;
  double rows = 0;
  double value = 0;
};

std::vector<Shortfall> observe_shortfalls(const Structure& structure,
                                          std::span<const LeastSquaresFit> fits, std::size_t size,
                                          std::uint64_t seed, Context& context) {
  std::array<std::vector<MeanErrors>, kSplitsPerSize> training;
  std::array<std::vector<MeanErrors>, kSplitsPerSize> held_out;
  Context::Stage stage(context, "fitting a1 and a2", kSplitsPerSize);
  context.for_each(kSplitsPerSize, [&](std::size_t split) {
    const std::vector<std::size_t> order =
        Random(seed, kSplitStream + split).permutation(structure.targets.size());
    const std::span<const std::size_t> rows(order);
    const std::vector<LeastSquaresFit> refits = fit_members(structure, rows.first(size), context);
    training.at(split) = mean_errors(structure, refits, rows.first(size), context);
    held_out.at(split) = mean_errors(structure, refits, rows.subspan(size), context);
    stage.finish_step();
  });
  std::vector<Shortfall> shortfalls;
  for (std::size_t k = 0; k < fits.size() && fits[k].rank < size; ++k) {
    double inside = 0;
    double outside = 0;
    for (std::size_t split = 0; split < kSplitsPerSize; ++split) {
      inside += training.at(split)[k].squared;
      outside += held_out.at(split)[k].squared;
    }
    shortfalls.push_back({static_cast<double>(fits[k].rank), static_cast<double>(size),
                          outside > inside ? 1 - inside / outside : 0});
  }
  return shortfalls;
}

}  // namespace

Estimate Member::estimate(Criterion criterion) const {
  return std::array{aic, bic, vc, mcic, cv}.at(static_cast<std::size_t>(criterion));
}

VcConstants fit_vc_constants(const Structure& structure, std::span<const LeastSquaresFit> fits,
                             std::uint64_t seed, Context& context) {
  const std::size_t rows = structure.targets.size();
  std::vector<Shortfall> observed = observe_shortfalls(structure, fits, rows / 2, seed, context);
  std::ranges::copy(observe_shortfalls(structure, fits, 3 * rows / 4, seed, context),
                    std::back_inserter(observed));
  VcConstants best;
  double least = std::numeric_limits<double>::infinity();
  // The grid ends at a1 = 4 and a2 = 2, the worst case of Vapnik's bound. With a2 below 1, the
  // largest members would all get the same factor.
  for (int i = -80; i <= 16; ++i) {
    for (int j = 0; j <= 4; ++j) {
      const VcConstants constants{std::exp2(i / 8.0), std::exp2(j / 4.0)};
      double misfit = 0;
      for (const Shortfall& point : observed) {
        misfit += std::pow(vc_shortfall(point.rank, point.rows, constants) - point.value, 2);
      }
      if (misfit >= least) continue;
      least = misfit;
      best = constants;
    }
  }
  return best;
}

std::vector<Member> estimate_members(const Structure& structure,
                                     std::span<const LeastSquaresFit> fits, const Options& options,
                                     Context& context) {
  const std::size_t rows = structure.targets.size();
  const auto m = static_cast<double>(rows);
  const std::vector<MeanErrors> errors = mean_errors(structure, fits, first_indices(rows), context);
  const std::vector<double> held_out =
      cross_validate(structure, *options.folds, options.claims.protocol.seed, context);
  const double modulus_weight = std::sqrt(std::log(2 / kMcicDelta) / (2 * m)) / 3;
  std::vector<Member> members;
  for (std::size_t k = 0; k < fits.size(); ++k) {
    const auto rank = static_cast<double>(fits[k].rank);
    const double p = rank / m;
    const double empirical = errors[k].squared;
    const double shortfall = vc_shortfall(rank, m, {*options.a1, *options.a2});
    members.push_back({
        .degree = k,
        .parameters = structure.sizes[k],
        .rank = fits[k].rank,
        .empirical = empirical,
        .aic = {empirical * (1 + p) / (1 - p)},
        .bic = {empirical * (1 + std::log(m) / 2 * p / (1 - p))},
        .vc = shortfall < 1 ? Estimate{empirical / (1 - shortfall)} : Estimate{},
        .mcic = {errors[k].absolute + modulus_weight * modulus_of_continuity(structure, fits[k])},
        .cv = {held_out[k]},
    });
  }
  return members;
}

std::size_t choose_degree(const Structure& structure, std::span<const Member> members,
                          Criterion criterion) {
  double largest = 0;
  for (const double target : structure.targets) largest = std::max(largest, std::abs(target));
  // Without noise, every member past the true degree fits to within this.
  const double rounding = 64 * std::numeric_limits<double>::epsilon() * largest;
  const double tie = criterion == Criterion::mcic ? rounding : rounding * rounding;
  double least = std::numeric_limits<double>::infinity();
  for (const Member& member : members) least = std::min(least, member.estimate(criterion).value);
  for (const Member& member : members) {
    if (member.estimate(criterion).value <= least + tie) return member.degree;
  }
  return 0;
}

Rate growth_rate(std::size_t rows, double smoothness) {
  const double ratio = static_cast<double>(rows) / std::log(static_cast<double>(rows));
  return {static_cast<std::size_t>(std::pow(ratio, 1 / (2 * smoothness + 1))),
          std::pow(ratio, -1 / (2 + 1 / smoothness))};
}

}  // namespace riskcert::series
