#include "learners/ridge/stored.hpp"

#include <algorithm>
#include <cmath>

#include "table/limits.hpp"

namespace riskcert::ridge {
namespace {

template <class Enum, std::size_t Count>
Enum read_name(const Field& stored, const Names<Enum, Count>& names) {
  const auto place = std::ranges::find(names.words, stored.text());
  if (place == names.words.end()) stored.reject("is not one that this version knows");
  return static_cast<Enum>(place - names.words.begin());
}

json::array grid_to_json(const Grid& grid) {
  json::array rows;
  for (std::size_t i = 0; i < grid.rows(); ++i) rows.emplace_back(to_array(grid.row(i)));
  return rows;
}

Grid read_grid(const Field& stored, std::size_t rows, std::size_t columns) {
  const std::vector<Field> items = stored.items();
  if (items.size() != rows) stored.reject(concat("must have ", count_of(rows, "row")));
  std::vector<double> values;  // grows with the file, whatever size the file claims
  for (const Field& item : items) {
    const std::vector<double> row = read_numbers(item, columns);
    values.insert(values.end(), row.begin(), row.end());
  }
  return Grid::of(Matrix::dense(rows, columns, std::move(values)));
}

json::value features_to_json(const Features& features) {
  json::object stored{{"view", std::string(kViewNames(features.view))},
                      {"sources", to_array(features.sources)}};
  if (features.is_sparse()) {
    stored["weights"] = to_array(features.weights);
    return stored;
  }
  json::array& curves = stored["curves"].emplace_array();
  for (const Curve& curve : features.curves) {
    json::object one{{"knots", to_array(curve.knots)}, {"heights", to_array(curve.heights)}};
    if (curve.gap) {
      one["gap"] = *curve.gap;
      one["gap_height"] = curve.gap_height;
    }
    curves.emplace_back(std::move(one));
  }
  return stored;
}

Curve read_curve(const Field& stored) {
  const Field knots = stored["knots"];
  Curve curve{.knots = read_numbers(knots, knots.numbers().size(), kAnyFinite)};
  if (curve.knots.empty() ||
      std::ranges::adjacent_find(curve.knots, std::greater_equal()) != curve.knots.end()) {
    knots.reject("must be one or more ascending numbers");
  }
  curve.heights = read_numbers(stored["heights"], curve.knots.size());
  if (const std::optional<Field> gap = stored.find("gap")) {
    curve.gap = read_number(*gap, -kAnyFinite, kAnyFinite);
    curve.gap_height = read_number(stored["gap_height"], -kModest, kModest);
  }
  return curve;
}

Features read_features(const Field& stored) {
  Features features{.view = read_name(stored["view"], kViewNames)};
  if (features.is_sparse()) {
    features.sources = read_ascending(stored["sources"], kMaxSparseIndex + 1);
    features.weights = read_numbers(stored["weights"], features.sources.size());
    return features;
  }
  features.sources = stored["sources"].counts();
  if (!std::ranges::is_sorted(features.sources)) stored["sources"].reject("must not descend");
  for (const Field& curve : stored["curves"].items()) features.curves.push_back(read_curve(curve));
  if (features.curves.size() != features.sources.size()) {
    stored["curves"].reject("must have one curve for each source");
  }
  return features;
}

Grid read_factor(const Field& stored, DistanceKind kind, std::size_t width) {
  if (kind == DistanceKind::plain) return read_grid(stored, 0, 0);
  if (kind == DistanceKind::warped) return read_grid(stored, width, kWarpBins + 1);
  return read_grid(stored, kind == DistanceKind::full ? width : 1, width);
}

}  // namespace

double read_number(const Field& stored, double least, double most) {
  const double number = stored.number();
  if (!(number >= least && number <= most))
    stored.reject(concat("must be from ", least, " to ", most));
  return number;
}

std::vector<double> read_numbers(const Field& stored, std::size_t count, double largest) {
  std::vector<double> numbers = stored.numbers();
  if (numbers.size() != count) stored.reject(concat("must have ", count_of(count, "number")));
  if (!std::ranges::all_of(numbers, [&](double x) { return std::abs(x) <= largest; })) {
    stored.reject(concat("must have no number larger in size than ", largest));
  }
  return numbers;
}

std::vector<std::size_t> read_ascending(const Field& stored, std::size_t end) {
  std::vector<std::size_t> counts = stored.counts();
  if (std::ranges::adjacent_find(counts, std::greater_equal()) != counts.end() ||
      (!counts.empty() && counts.back() >= end)) {
    stored.reject(concat("must ascend and stay below ", end));
  }
  return counts;
}

std::vector<Field> read_items(const Field& stored, std::size_t most) {
  std::vector<Field> items = stored.items();
  if (items.empty() || items.size() > most)
    stored.reject(concat("must have 1 to ", most, " items"));
  return items;
}

json::value member_to_json(const Member& member) {
  const MemberSettings& recipe = member.recipe;
  return {{"weight", member.weight},
          {"kernel", std::string(kShapeNames(recipe.smoother.shape))},
          {"width", recipe.smoother.width},
          {"ridge", recipe.smoother.ridge},
          {"features", features_to_json(*recipe.features)},
          {"metric", std::string(kDistanceNames(recipe.metric.kind))},
          {"metric_factor", grid_to_json(recipe.metric.factor)},
          {"coefficients", grid_to_json(member.coefficients)}};
}

Member member_from_json(const Field& stored, std::size_t outputs, std::size_t centres) {
  MemberSettings recipe{
      .features = std::make_shared<const Features>(read_features(stored["features"])),
      .metric = {read_name(stored["metric"], kDistanceNames)},
      .smoother = {read_name(stored["kernel"], kShapeNames),
                   read_number(stored["width"], 1 / kModest, kModest),
                   read_number(stored["ridge"], 1 / kModest, kModest)}};
  const std::size_t width = recipe.features->width();
  if (recipe.features->is_sparse() &&
      (recipe.metric.kind != DistanceKind::plain || recipe.smoother.shape == Shape::manhattan)) {
    stored.reject("has a metric or kernel that sparse points cannot use");
  }
  recipe.metric.factor = read_factor(stored["metric_factor"], recipe.metric.kind, width);

  const Field coefficients = stored["coefficients"];
  const std::size_t columns =
      recipe.is_linear() ? width : read_items(coefficients, outputs)[0].numbers().size();
  if (!recipe.is_linear()) {
    if (columns == 0 || columns > centres) {
      coefficients.reject(concat("must be for 1 to ", count_of(centres, "centre")));
    }
    if (!recipe.features->is_sparse() && columns * width > kMaxExpandedCells) {
      stored.reject(concat("has centres that are over the limit of ", kMaxExpandedCells, " cells"));
    }
  }
  return {std::move(recipe), read_number(stored["weight"], 0, 1),
          read_grid(coefficients, outputs, columns)};
}

}  // namespace riskcert::ridge
