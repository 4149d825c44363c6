#include "learners/examples.hpp"

#include <algorithm>

namespace riskcert {

Matrix stacked(const Matrix& top, const Matrix& bottom) {
  std::vector<std::size_t> starts{0};
  std::vector<std::uint32_t> indices;
  std::vector<double> values;
  for (const Matrix* part : {&top, &bottom}) {
    for (std::size_t i = 0; i < part->rows(); ++i) {
      const Matrix::Row row = part->row(i);
      values.insert(values.end(), row.values.begin(), row.values.end());
      if (top.is_sparse())
        indices.insert(indices.end(), row.indices, row.indices + row.values.size());
      starts.push_back(values.size());
    }
  }
  if (!top.is_sparse()) return Matrix::dense(starts.size() - 1, top.columns(), std::move(values));
  return Matrix::sparse(std::max(top.columns(), bottom.columns()), std::move(starts),
                        std::move(indices), std::move(values));
}

}  // namespace riskcert
