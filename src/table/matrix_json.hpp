#pragma once

#include "core/json.hpp"
#include "riskcert/matrix.hpp"

namespace riskcert {

json::object matrix_to_json(const Matrix& matrix);
/// Checks every size and index.
Matrix matrix_from_json(const Field& stored);

}  // namespace riskcert
