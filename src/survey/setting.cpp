#include "survey/setting.hpp"

#include <algorithm>
#include <cmath>

#include "numerics/kernel.hpp"
#include "riskcert/option_records.hpp"
#include "trials/records.hpp"

namespace riskcert {
namespace {

constexpr std::size_t kMedianRows = 100;

/// The upper median of the distances that are not zero, or 1 if all are.
double median_distance(const Matrix& points) {
  std::vector<double> squares;
  for (std::size_t i = 0; i < std::min(points.rows(), kMedianRows); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const auto square =
          static_cast<double>(extended_squared_distance(points.row(i), points.row(j)));
      if (square > 0) squares.push_back(square);
    }
  }
  if (squares.empty()) return 1;
  const auto middle = squares.begin() + std::ssize(squares) / 2;
  std::nth_element(squares.begin(), middle, squares.end());
  return std::sqrt(*middle);
}

}  // namespace

StudySetting::StudySetting(std::string_view name) {
  const auto refuse = [name] {
    fail(option::setting, " is \"", name,
         "\", but must be sweep or look like linear-C100, gaussian-C1-s2 ",
         "(kernel scale 2) or gaussian-C1-x0.5 (half the median distance), with numbers from ",
         "0.000001 to 1000000");
  };
  const auto number_after = [&](char letter, std::string_view part) {
    const double value = part.starts_with(letter) ? parse_number(part.substr(1)).value_or(0) : 0;
    if (!(value >= 1e-6 && value <= 1e6)) refuse();
    return value;
  };
  const std::vector<std::string_view> parts = split(name, '-');
  if (parts.size() < 2 || parts.size() > 3 || (parts[0] != "linear" && parts[0] != "gaussian"))
    refuse();
  if (parts[0] == "gaussian") kernel = KernelKind::rbf;
  c = number_after('C', parts[1]);
  if (parts.size() == 2) return;
  if (parts[2].starts_with('s')) {
    fixed_scale = number_after('s', parts[2]);
  } else {
    factor = number_after('x', parts[2]);
  }
}

double StudySetting::scale_for(const Matrix& points) const {
  return fixed_scale ? *fixed_scale : factor * median_distance(points);
}

ModelOptions StudySetting::model_at(double scale) const {
  if (kernel == KernelKind::linear) return {.kernel = kernel, .c = c / (scale * scale)};
  return {.kernel = kernel, .c = c, .gamma = 1 / (scale * scale)};
}

std::vector<std::string> expand_settings(const std::vector<std::string>& names) {
  if (names.empty()) {
    return {"linear-C1-s1", "linear-C1",     "linear-C100",   "linear-C5000",
            "gaussian-C1",  "gaussian-C100", "gaussian-C5000"};
  }
  std::vector<std::string> expanded;
  for (const std::string& name : names) {
    if (name != "sweep") {
      expanded.push_back(name);
      continue;
    }
    for (int power = -3; power <= 6; ++power)
      expanded.push_back(concat("gaussian-C1-x", std::ldexp(1.0, power)));
  }
  return expanded;
}

}  // namespace riskcert
