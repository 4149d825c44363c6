#include "series/structure.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/random.hpp"
#include "riskcert/option_records.hpp"
#include "sampling/pilot.hpp"
#include "series/basis.hpp"
#include "table/cells.hpp"
#include "table/labels.hpp"
#include "table/schema.hpp"

namespace riskcert::series {
namespace {

constexpr std::size_t kMinRows = 3;
constexpr std::size_t kDefaultMaxDegree = 20;
constexpr std::size_t kDefaultMaxParameters = 500;
constexpr std::size_t kMaxParameters = 2000;
constexpr double kDefaultPilot = 0.1;
/// Fewer rows say too little about a range.
constexpr std::size_t kMinPilotRows = 20;
/// Leaves room for sums of squares.
constexpr double kMaxTarget = 1e100;
constexpr double kTurn = 2 * std::numbers::pi;

struct Range {
  double centre = 0;
  double half = 0;
};

Range range_of(const Matrix& points, std::span<const std::size_t> rows, std::size_t input) {
  double least = std::numeric_limits<double>::infinity();
  double most = -least;
  for (const std::size_t i : rows) {
    least = std::min(least, points.row(i).values[input]);
    most = std::max(most, points.row(i).values[input]);
  }
  return {least / 2 + most / 2, most / 2 - least / 2};
}

std::vector<double> checked_targets(const Table& table) {
  std::vector<double> targets = numeric_targets(table);
  for (std::size_t i = 0; i < targets.size(); ++i) {
    if (std::abs(targets[i]) > kMaxTarget) {
      fail(table.source, ", ", line_name(table, i), ": the target is ", targets[i],
           ", too large to square; rescale it");
    }
  }
  return targets;
}

/// Reads the table's shape and none of its cells, as the union bound requires.
std::size_t largest_degree(const Options& options, std::size_t rows, std::size_t inputs) {
  const std::size_t most = std::min(rows - 1, kMaxParameters);
  const std::size_t usual = std::min(rows / 2, kDefaultMaxParameters);
  std::size_t degree = 0;
  for (; degree < options.max_degree.value_or(kDefaultMaxDegree); ++degree) {
    const std::size_t limit = options.max_degree || degree == 0 ? most : usual;
    if (count_terms(options.family, inputs, degree + 1) > static_cast<double>(limit)) break;
  }
  return degree;
}

Pilot draw_period_pilot(const Matrix& points, double share, const Split& split) {
  return split.draw(share, [&](std::span<const std::size_t> rows) {
    if (rows.size() >= points.rows() / 2) return true;
    const auto varies = [&](std::size_t j) { return range_of(points, rows, j).half > 0; };
    return rows.size() >= kMinPilotRows &&
           std::ranges::all_of(first_indices(points.columns()), varies);
  });
}

/// The range of n uniform draws falls short of their interval by (n - 1) / (n + 1), on average.
std::vector<double> periods_of(const Matrix& points, std::span<const std::size_t> rows) {
  const auto n = static_cast<double>(rows.size());
  std::vector<double> periods(points.columns());
  for (std::size_t j = 0; j < periods.size(); ++j) {
    const double half = range_of(points, rows, j).half;
    periods[j] = half > 0 ? 2 * half * (n + 1) / (n - 1) : 1;
  }
  return periods;
}

/// Returns the rows that played no part. A shift or scaling maps each polynomial member onto
/// itself, and a shift each trigonometric one, so only periods use up rows.
std::vector<std::size_t> settle_periods(Structure& structure, const Split& split,
                                        Options& options) {
  const Matrix& points = structure.points;
  std::vector<std::size_t> all_rows = first_indices(points.rows());
  if (options.family == Family::polynomial || !options.periods.empty()) {
    if (options.periods.size() == 1) options.periods.resize(points.columns(), options.periods[0]);
    if (!options.periods.empty() && options.periods.size() != points.columns()) {
      fail(option::period, " has ", options.periods.size(),
           " values, but needs one, or one for each of ", points.columns(), " inputs");
    }
    options.claims.protocol.pilot = 0;
    return all_rows;
  }
  options.claims.protocol.pilot = options.claims.protocol.pilot.value_or(
      options.claims.loss_max || options.tau ? kDefaultPilot : 0);
  if (*options.claims.protocol.pilot == 0) {
    options.periods = periods_of(points, all_rows);
    return {};
  }
  const Pilot pilot = draw_period_pilot(points, *options.claims.protocol.pilot, split);
  structure.needs_random_order = pilot.needs_random_order();
  options.periods = periods_of(points, pilot.rows());
  return pilot.certified_rows();
}

void place_inputs(const Table& table, const Options& options, Structure& structure) {
  const std::vector<std::size_t> all_rows = first_indices(table.cells.rows());
  Model& model = structure.largest;
  for (std::size_t j = 0; j < table.cells.columns(); ++j) {
    const Range range = range_of(table.cells, all_rows, j);
    model.inputs.push_back(column_heading(table, j));
    model.centres.push_back(range.centre);
    structure.half_ranges.push_back(range.half);
    if (options.family == Family::polynomial) {
      model.scales.push_back(range.half > 0 ? range.half : 1);
      continue;
    }
    const double scale = options.periods[j] / kTurn;
    // Past this many radians, rounding leaves little of a phase.
    constexpr double kMaxPhase = 1e12;
    if (!(std::isnormal(scale) && range.half / scale < kMaxPhase)) {
      fail("the period of ", column_name(model.inputs[j]), " is ", options.periods[j],
           ", which is out of scale with its values; rescale them, or give another ",
           option::period);
    }
    model.scales.push_back(scale);
  }
}

}  // namespace

Structure make_structure(const Table& table, const Split& split, Options& options) {
  check_shape(table);
  const std::size_t rows = table.cells.rows();
  const std::size_t inputs = table.cells.columns();
  if (rows < kMinRows)
    fail(option::family, " needs ", kMinRows, " rows, but ", table.source, " has ", rows);
  if (inputs == 0) fail(table.source, " has no input column");
  check_inputs(table, first_indices(table.cells.is_sparse() ? 0 : inputs));

  Structure structure{.points = table.cells, .targets = checked_targets(table)};
  structure.population = population_of(table.form);
  structure.certified_rows = settle_periods(structure, split, options);
  place_inputs(table, options, structure);
  const std::size_t top = largest_degree(options, rows, inputs);
  options.max_degree = top;
  structure.largest.family = options.family;
  structure.largest.terms = list_terms(options.family, inputs, top);
  for (std::size_t degree = 0; degree <= top; ++degree) {
    structure.sizes.push_back(
        static_cast<std::size_t>(count_terms(options.family, inputs, degree)));
  }
  return structure;
}

}  // namespace riskcert::series
