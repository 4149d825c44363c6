#pragma once

namespace riskcert {

/// rbf: exp(-gamma |x - z|^2); linear: x.z; poly: (gamma x.z + coef0)^degree;
/// laplace: exp(-gamma |x - z|), with the Euclidean norm.
enum class KernelKind { rbf, linear, poly, laplace };

}  // namespace riskcert
