// The learner's kernels. No proof rests on their values, so they need no rounding bound.
#pragma once

#include <optional>
#include <vector>

#include "core/names.hpp"
#include "learners/ridge/grid.hpp"
#include "numerics/centres.hpp"

namespace riskcert::ridge {

/// With r the Euclidean distance and s the sum of absolute differences, the kernels are
/// exp(-r / width), exp(-(r / width)^2), exp(-s / width) and x.z / width. The third favours
/// functions that bend along the axes, as trees do, and takes dense points only.
enum class Shape { laplace, gaussian, manhattan, linear };
inline constexpr Names<Shape, 4> kShapeNames{nullptr,
                                             {"laplace", "gaussian", "manhattan", "linear"}};

/// Fixed centres, ready to be compared with points. A value depends on its own pair alone.
class Pairwise {
 public:
  Pairwise(const Matrix& centres, Shape shape, Context& context);

  /// The shape's r, s or x.z, with a row for each point and a column for each centre.
  [[nodiscard]] Grid measure(const Matrix& points, Context& context) const;
  /// The same as kernel values.
  [[nodiscard]] Grid kernel(const Matrix& points, double width, Context& context) const;

 private:
  [[nodiscard]] Grid measure_sparse(const Matrix& points, Context& context) const;

  Shape shape_;
  Grid transposed_;
  std::optional<Centres> sparse_;
  std::vector<double> squared_norms_;
};

/// Turns measures into kernel values, in place. `size` is a multiple of kLanes.
void apply_kernel(Shape shape, double width, double* measures, std::size_t size);

inline constexpr std::size_t kTypicalRows = 256;
/// From the measures among the first kTypicalRows points: their mean distance, or for the linear
/// shape their mean squared length. Always positive.
double typical_measure(Shape shape, const Grid& measures);

}  // namespace riskcert::ridge
