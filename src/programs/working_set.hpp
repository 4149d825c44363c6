#pragma once

#include <memory>
#include <optional>

#include "core/context.hpp"
#include "programs/basis.hpp"
#include "programs/reduced_hessian.hpp"

namespace riskcert::programs {

/// The least angle between a row and the span of the active ones.
inline constexpr double kLeastPivot = 1e-11;

/// The linear algebra of a sparse active-set method (Fletcher, Annals of Operations Research 46,
/// 1993). A basis has one slot for each variable. A slot holds the normal of an active constraint,
/// or else is free and holds an axis or a former normal. The free slots' columns of B'^-1 are the
/// directions Z that keep the active constraints. The cost's Hessian is taken as G = H + ridge I.
class WorkingSet {
 public:
  WorkingSet(std::shared_ptr<const SparseMatrix> hessian, Context& context);

  void set_ridge(double ridge);
  [[nodiscard]] const Normal& normal(std::size_t slot) const { return basis_.column(slot); }
  /// The lengths of the normals.
  [[nodiscard]] const VectorXd& norms() const { return norms_; }

  /// v as a combination of the slots' normals. The free slots hold Z'v.
  [[nodiscard]] VectorXd coordinates(VectorXd v) const;
  [[nodiscard]] VectorXd coordinates(std::span<const Entry> normal) const;
  /// The same, with a step of iterative refinement.
  [[nodiscard]] VectorXd exact_coordinates(const VectorXd& v) const;
  [[nodiscard]] bool has_free_slot() const { return !free_norms_.isZero(0); }
  /// The size of the largest term in a free slot.
  [[nodiscard]] double free_size(const VectorXd& coordinates) const;
  [[nodiscard]] bool is_dependent(const VectorXd& coordinates) const;

  /// Makes an independent normal active, and returns its slot.
  std::size_t add(Normal normal, const VectorXd& coordinates);
  /// Frees a slot. That changes no coordinates.
  void remove(std::size_t slot);
  /// Gives the one entry of an active bound's normal another value.
  void rescale(std::size_t slot, double value);
  /// Renews the factors if they are worn, and says so. That changes all coordinates.
  bool maintain();
  void renew();

  /// The step that changes the product with each slot's normal by so much.
  [[nodiscard]] VectorXd step(VectorXd changes) const;
  /// The Newton step -Z (Z'GZ)^-1 Z'g, from the coordinates of g.
  [[nodiscard]] VectorXd descent(const VectorXd& coordinates);

 private:
  void add_direction(std::size_t slot);
  void shorten_directions();

  std::shared_ptr<const SparseMatrix> hessian_;
  Context* context_;
  Basis basis_;
  VectorXd norms_;
  /// The same in the free slots, and 0 in the others.
  VectorXd free_norms_;
  double ridge_ = 1;
  /// Of G / ridge, and made when it is first needed.
  std::optional<ReducedHessian> reduced_;
  std::size_t updates_left_ = 0;
  /// The column of Z that was found last, and its slot, until the basis changes.
  VectorXd last_direction_;
  std::size_t last_slot_ = kNone;
  bool had_small_pivot_ = false;
};

}  // namespace riskcert::programs
