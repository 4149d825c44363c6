#include "series/loss_bounds.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "bounds/json.hpp"
#include "riskcert/option_records.hpp"
#include "series/basis.hpp"
#include "series/json.hpp"
#include "table/labels.hpp"

namespace riskcert::series {
namespace {

constexpr double kUlp = std::numeric_limits<double>::epsilon();

/// At least the rounding error of the series on any training row. A term is at most 1 in size, and
/// its error a few times degree^2 ulps of the largest argument u; the sum adds one ulp a term.
double evaluation_error(const Structure& structure, const Model& model, std::size_t degree) {
  double reach = 1;
  for (std::size_t j = 0; j < model.scales.size(); ++j) {
    // The centre is rounded, which matters if the range is a few ulps wide.
    const double half = structure.half_ranges[j];
    const double slip = std::min(half, kUlp * std::abs(model.centres[j]));
    reach = std::max(reach, (half + slip) / model.scales[j]);
  }
  const auto k = static_cast<double>(degree);
  const double growth =
      model.family == Family::polynomial ? std::cosh(k * std::acosh(reach)) : reach;
  double size = 0;
  for (const double coefficient : model.coefficients) size += std::abs(coefficient);
  return 8 * kUlp * (static_cast<double>(model.terms.size()) + k * k) * growth * size;
}

/// At least the mean of min(squared error, ceiling) over the certified rows.
double certified_loss(const Structure& structure, const Selection& selection, double ceiling) {
  const Model& model = selection.model;
  const double slack = evaluation_error(structure, model, selection.chosen);
  Basis basis(model);
  double sum = 0;
  for (const std::size_t i : structure.certified_rows) {
    const std::span<const double> terms = basis.at(structure.points.row(i).values);
    const double value =
        std::inner_product(terms.begin(), terms.end(), model.coefficients.begin(), 0.0);
    const double error = std::abs(structure.targets[i] - value) + slack;
    sum += std::min(error * error, ceiling);
  }
  const auto rows = static_cast<double>(structure.certified_rows.size());
  const double underflow = std::numeric_limits<double>::min();
  return std::min(sum / rows * (1 + (rows + 8) * kUlp) + underflow, ceiling);
}

template <class... Parts>
json::object not_applying(const char* name, const Parts&... reason) {
  return to_json(name, {.reason = Message(reason...).text()});
}

/// `given` holds the inputs that come from the user.
json::object bound_loss(const char* name, bounds::Values given, const Structure& structure,
                        Selection& selection) {
  if (structure.certified_rows.empty()) {
    return not_applying(name, "every row was used to set the period; give ", option::period,
                        ", or a ", option::pilot, " that is above 0 and leaves rows over");
  }
  const Options& options = selection.options;
  const bool is_clipped = given.contains("loss-max");
  Claim claim = subject_of(is_clipped ? "mse" : "unclipped-mse");
  if (is_clipped) claim.loss_max = options.claims.loss_max;
  if (structure.needs_random_order) claim.assumptions.emplace_back(kRandomOrder);
  std::ranges::copy(structure.population, std::back_inserter(claim.assumptions));
  if (!is_clipped) claim.assumptions.emplace_back("moment-ratio");
  claim.samples = structure.certified_rows.size();
  claim.bound = name;
  claim.joint_beta = options.claims.protocol.beta;
  const std::size_t claims = options.claims.loss_max && options.tau ? 2 : 1;
  claim.beta =
      std::nextafter(claim.joint_beta / static_cast<double>(claims * structure.sizes.size()), 0.0);

  given["samples"] = static_cast<double>(claim.samples);
  given["dimension"] = static_cast<double>(
      loss_dimension(options.family, structure.points.columns(), selection.chosen));
  given["empirical"] = certified_loss(structure, selection, claim.loss_max.value_or(HUGE_VAL));
  const Bound bound = bounds::evaluate(name, given, claim.beta);
  claim.status = bound.status;
  claim.limit = bound.upper;
  if (bound.status == Status::ok) selection.certificate.claims.push_back(claim);
  return comparison_entry(claim, bound, given, structure.sizes.size());
}

}  // namespace

std::size_t loss_dimension(Family family, std::size_t inputs, std::size_t degree) {
  const double terms = count_terms(family, inputs, degree);
  const double by_squaring = terms + count_terms(family, inputs, 2 * degree);
  const double by_counting = std::floor(47 * (terms + 1) / 10);
  return static_cast<std::size_t>(std::min(by_squaring, by_counting));
}

json::array bound_losses(const Structure& structure, Selection& selection) {
  constexpr const char* kBounded = "vc-bounded-loss";
  constexpr const char* kUnbounded = "vc-unbounded-loss";
  const Options& options = selection.options;
  const std::optional<double> loss_max = options.claims.loss_max;
  return {loss_max ? bound_loss(kBounded, {{"loss-max", *loss_max}}, structure, selection)
                   : not_applying(kBounded, "it needs ", option::loss_max,
                                  ", at which the squared error is clipped"),
          options.tau ? bound_loss(kUnbounded, {{"moment", *options.moment}, {"tau", *options.tau}},
                                   structure, selection)
                      : not_applying(kUnbounded, "it needs ", option::moment, " and ", option::tau,
                                     ", which limit the error's tail")};
}

}  // namespace riskcert::series
