// Choosing the degree of a least-squares polynomial or trigonometric series. docs/regression.md
// gives the formulas and proofs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "riskcert/claim.hpp"
#include "riskcert/control.hpp"
#include "riskcert/result.hpp"
#include "riskcert/table.hpp"

namespace riskcert::series {

enum class Family { polynomial, trigonometric };
enum class Criterion { aic, bic, vc, mcic, cv };

struct Options {
  Family family = Family::polynomial;
  Criterion criterion = Criterion::vc;
  /// By default up to 20, while the parameters number at most 500 and half the rows.
  std::optional<std::size_t> max_degree{};
  /// For `cv`. By default 5, or the number of rows if that is less.
  std::optional<std::size_t> folds{};
  /// The constants of the `vc` factor: 1 unless given, or fitted by resampling with `fit_vc`.
  std::optional<double> a1{};
  std::optional<double> a2{};
  bool fit_vc = false;
  /// Trigonometric only: one period for all inputs, or one for each. Empty: the inputs' ranges.
  std::vector<double> periods{};
  /// Together they ask for a bound on the mean squared error. It assumes that for every function
  /// of every member, the squared error's `moment`-norm is at most `tau` times its mean.
  std::optional<double> moment{};
  std::optional<double> tau{};
  /// Asks for the `Rate` of a target whose approximation error is parameters^-smoothness.
  std::optional<double> smoothness{};
  /// Its `loss_max` asks for a bound on the mean of min(squared error, loss_max).
  ///
  /// Hold-out fits and chooses on the pilot alone, by default half of the rows. It is far tighter
  /// than Vapnik's bounds, and takes other metrics, requirements and subgroups. Without a method,
  /// the pilot's ranges only set the periods: by default a tenth of the rows if a bound is asked
  /// for.
  ClaimOptions claims{};
};

/// Those that only a series has, but for its family.
template <Either<Options> Given, class Visit>
void for_each_option(Given& options, const Visit& visit) {
  visit(option::max_degree, options.max_degree);
  visit(option::period, options.periods);
  visit(option::a1, options.a1);
  visit(option::a2, options.a2);
  visit(option::fit_vc, options.fit_vc);
  visit(option::moment, options.moment);
  visit(option::tau, options.tau);
  visit(option::smoothness, options.smoothness);
}

void parse(std::string_view word, Family& value);
void parse(std::string_view word, Criterion& value);

/// With u = (x[input] - centre) / scale: the Chebyshev polynomial T_degree(u), or in a
/// trigonometric series cos(degree u) or sin(degree u).
struct Factor {
  std::size_t input = 0;
  std::size_t degree = 0;
  bool is_sine = false;

  friend bool operator==(const Factor&, const Factor&) = default;
};

/// A product of factors of different inputs. The empty product is the constant 1.
using Term = std::vector<Factor>;

/// The sum of `coefficients` times `terms`.
struct Model {
  Family family = Family::polynomial;
  /// These three hold one entry an input.
  std::vector<Column> inputs{};
  std::vector<double> centres{};
  std::vector<double> scales{};
  std::vector<Term> terms{};
  std::vector<double> coefficients{};
};

/// A guess at the risk. It carries no guarantee, so it converts to no `Bound` and to no number.
struct Estimate {
  /// Infinite when the criterion rules the member out.
  double value = std::numeric_limits<double>::infinity();
};

/// All series up to a total degree, and the least-squares fit among them.
struct Member {
  std::size_t degree = 0;
  std::size_t parameters = 0;
  /// The parameters that the rows determine. The others are 0.
  std::size_t rank = 0;
  /// The mean squared error on the rows.
  double empirical = 0;
  /// `mcic` is about the absolute error, the others about the squared error.
  Estimate aic{}, bic{}, vc{}, mcic{}, cv{};

  [[nodiscard]] Estimate estimate(Criterion criterion) const;
};

/// How structural risk minimisation should grow with the rows, each up to a constant factor.
struct Rate {
  std::size_t parameters = 0;
  double excess_risk = 0;
};

/// It has a claim for each bound that applies.
struct Selection : Result {
  /// With `max_degree`, `folds`, `a1`, `a2`, `periods` and the pilot as they were used.
  Options options{};
  std::size_t pilot_rows = 0;
  /// By degree, from 0.
  std::vector<Member> members{};
  /// The degree of `model`.
  std::size_t chosen = 0;
  Model model{};
  std::optional<Rate> rate{};
};

/// Fits every member to a dense table of numbers, and chooses the one with the least estimate.
Selection select(const Table& table, const Options& given, const Control& control = {});

/// The selection with its test on other rows. If they refute a claim, it no longer passes.
Selection with_test(Selection selection, const Table& test);

/// One value a row. Columns are matched by name if both sides have names, else by order.
std::vector<double> predict(const Model& model, const Table& table);

/// A polynomial's coefficients when each factor is read as x[input]^degree. Nothing for a
/// trigonometric series, or if cancellation in that form would cost half the digits.
std::optional<std::vector<double>> power_coefficients(const Model& model);

}  // namespace riskcert::series
