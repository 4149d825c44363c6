#include "table/matrix_json.hpp"

#include "riskcert/message.hpp"
#include "table/limits.hpp"

namespace riskcert {

json::object matrix_to_json(const Matrix& matrix) {
  json::array values;
  json::array indices;
  for (std::size_t i = 0; i < matrix.rows(); ++i) {
    const Matrix::Row row = matrix.row(i);
    values.push_back(to_array(row.values));
    if (matrix.is_sparse()) indices.push_back(to_array(std::span(row.indices, row.values.size())));
  }
  json::object object{{"columns", matrix.columns()}};
  object["values"] = std::move(values);
  if (matrix.is_sparse()) object["indices"] = std::move(indices);
  return object;
}

Matrix matrix_from_json(const Field& stored) {
  const std::size_t columns = stored["columns"].count();
  const std::optional<Field> sparse = stored.find("indices");
  if (columns > kMaxSparseIndex + 1) stored["columns"].reject("is over the limit");
  std::vector<std::size_t> starts{0};
  std::vector<double> values;
  for (const Field& row : stored["values"].items()) {
    const std::vector<double> numbers = row.numbers();
    if (!sparse && numbers.size() != columns) row.reject(concat("must hold ", columns, " numbers"));
    values.insert(values.end(), numbers.begin(), numbers.end());
    starts.push_back(values.size());
  }
  if (starts.size() == 1) return {};
  if (!sparse) return Matrix::dense(starts.size() - 1, columns, std::move(values));
  std::vector<std::uint32_t> indices;
  for (const Field& row : sparse->items()) {
    for (const std::size_t index : row.counts()) {
      if (index >= columns) row.reject("holds an index beyond the columns");
      indices.push_back(static_cast<std::uint32_t>(index));
    }
  }
  try {
    return Matrix::sparse(columns, std::move(starts), std::move(indices), std::move(values));
  } catch (const Error& error) {
    stored.reject(concat("is damaged: ", error.what()));
  }
}

}  // namespace riskcert
