#pragma once

#include <span>
#include <vector>

#include "learners/svm/solver/hinge_program.hpp"

namespace riskcert {

/// The optimal offsets for a given w, whose t_j - <w, phi(x_j)> are `residuals`. Each is a weighted
/// order statistic of them, so it never falls when a residual rises, nor moves further than they
/// do. With hard constraints, it is the offset that just meets those from below.
std::vector<double> optimal_offsets(const HingeProgram& program, std::span<const double> residuals);

}  // namespace riskcert
