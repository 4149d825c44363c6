#include "programs/working_set.hpp"

namespace riskcert::programs {

WorkingSet::WorkingSet(std::shared_ptr<const SparseMatrix> hessian, Context& context)
    : hessian_(std::move(hessian)),
      context_(&context),
      basis_(hessian_->rows()),
      norms_(VectorXd::Ones(hessian_->rows())),
      free_norms_(norms_) {}

void WorkingSet::set_ridge(double ridge) {
  if (ridge != ridge_ && hessian_->nonZeros() > 0) reduced_.reset();
  ridge_ = ridge;
}

VectorXd WorkingSet::coordinates(VectorXd v) const {
  // What cancellation leaves would fill the factors.
  const double noise = 1e-16 * largest(v);
  v = basis_.solve(std::move(v));
  for (Index slot = 0; slot < v.size(); ++slot) {
    v(slot) = std::abs(v(slot)) * norms_(slot) <= noise ? 0 : v(slot);
  }
  return v;
}

VectorXd WorkingSet::coordinates(std::span<const Entry> normal) const {
  VectorXd v = VectorXd::Zero(norms_.size());
  add_to(v, 1, normal);
  return coordinates(std::move(v));
}

VectorXd WorkingSet::exact_coordinates(const VectorXd& v) const {
  const VectorXd first = basis_.solve(v);
  VectorXd rest = v;
  for (Index slot = 0; slot < v.size(); ++slot) add_to(rest, -first(slot), normal(slot));
  return first + basis_.solve(std::move(rest));
}

double WorkingSet::free_size(const VectorXd& coordinates) const {
  return coordinates.cwiseProduct(free_norms_).lpNorm<Eigen::Infinity>();
}

bool WorkingSet::is_dependent(const VectorXd& coordinates) const {
  return !(free_size(coordinates) >
           kLeastPivot * coordinates.cwiseProduct(norms_).lpNorm<Eigen::Infinity>());
}

std::size_t WorkingSet::add(Normal normal, const VectorXd& coordinates) {
  const double pivot = free_size(coordinates);
  Index slot = 0;
  while (std::abs(coordinates(slot)) * free_norms_(slot) < pivot) ++slot;
  const double most = coordinates.cwiseProduct(norms_).lpNorm<Eigen::Infinity>();
  norms_(slot) = norm_of(normal);
  had_small_pivot_ = had_small_pivot_ || pivot < 1e-5 * most || most > 1e5 * norms_(slot);
  free_norms_(slot) = 0;
  last_slot_ = kNone;
  if (reduced_ && updates_left_-- == 0) reduced_.reset();
  if (reduced_) reduced_->eliminate(slot, coordinates);
  basis_.replace(slot, std::move(normal), coordinates);
  return slot;
}

void WorkingSet::remove(std::size_t slot) {
  free_norms_(slot) = norms_(slot);
  if (reduced_) add_direction(slot);
}

void WorkingSet::rescale(std::size_t slot, double value) {
  basis_.rescale(slot, value);
  norms_(slot) = std::abs(value);
}

void WorkingSet::add_direction(std::size_t slot) {
  last_slot_ = slot;
  const VectorXd& direction = last_direction_ = step(VectorXd::Unit(norms_.size(), slot));
  VectorXd bent = direction;
  if (hessian_->nonZeros() > 0) bent += (*hessian_ * direction) / ridge_;
  const double own = direction.dot(bent);
  if (!reduced_->is_empty()) bent = coordinates(std::move(bent));
  bent(slot) = own;
  reduced_->append(slot, bent, 1 / (norms_(slot) * norms_(slot)));
}

bool WorkingSet::maintain() {
  if (!had_small_pivot_ && !basis_.is_stale()) return false;
  renew();
  return true;
}

void WorkingSet::renew() {
  basis_.factorise();
  had_small_pivot_ = false;
  shorten_directions();
}

/// With unstable dynamics, a small move of an early input is a huge one of the late states, and Z
/// would be useless. An axis on which Z is long takes a free slot, which multiplies det B by that
/// length (Goreinov and others, How to find a good submatrix, 2010).
void WorkingSet::shorten_directions() {
  constexpr double kLongest = 30;
  for (Index swaps = 0; swaps < norms_.size(); ++swaps) {
    VectorXd mixture = free_norms_;
    for (Index slot = 0; slot < mixture.size(); ++slot) {
      mixture(slot) *= static_cast<double>((slot + swaps) * 7919 % 201 - 100) / 100 + 0.005;
    }
    Index axis = 0;
    if (!(step(std::move(mixture)).cwiseAbs().maxCoeff(&axis) > kLongest)) return;
    Normal unit{{static_cast<std::size_t>(axis), 1}};
    const VectorXd along = coordinates(unit);
    const double length = free_size(along);
    if (!(length > kLongest / 3)) return;
    if (length > 1e4) reduced_.reset();
    remove(add(std::move(unit), along));
    if (std::exchange(had_small_pivot_, false) || basis_.is_stale()) basis_.factorise();
  }
}

VectorXd WorkingSet::step(VectorXd changes) const {
  return basis_.solve_transposed(std::move(changes));
}

VectorXd WorkingSet::descent(const VectorXd& coordinates) {
  if (!reduced_) {
    reduced_.emplace();
    // Making it afresh sheds its rounding errors, and parts the blocks that are no longer coupled.
    updates_left_ = 100;
    for (Index slot = 0; slot < norms_.size(); ++slot) {
      if (free_norms_(slot) == 0) continue;
      context_->check_interrupt();
      add_direction(slot);
      ++updates_left_;
    }
  }
  const VectorXd along = reduced_->solve(coordinates) / -ridge_;
  // From a vertex, there is just the one direction.
  const bool is_known =
      last_slot_ != kNone && along(last_slot_) != 0 && (along.array() != 0).count() == 1;
  return is_known ? VectorXd(along(last_slot_) * last_direction_) : step(along);
}

}  // namespace riskcert::programs
