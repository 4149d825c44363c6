#include "learners/svm/solver/elimination.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "numerics/panel_cholesky.hpp"

namespace riskcert {
namespace {

/// Room for a factor in either precision, kept from one fit to the next.
struct FactorStorage : BufferOf<std::byte> {};

/// Numbers over a unit that brings the largest to about 1, so that floats hold them.
template <class Real>
struct Scaled {
  Scaled(std::span<const double> given, std::size_t size) : values(size) {
    double largest = 0;
    for (const double value : given) largest = std::max(largest, std::abs(value));
    if (largest > 0) unit = largest;
    for (std::size_t i = 0; i < given.size(); ++i)
      values[i] = std::abs(given[i]) < 0x1p-60 * unit ? 0 : static_cast<Real>(given[i] / unit);
  }

  std::vector<Real> values;
  double unit = 1;
};

template <class Real>
class EliminationOf final : public Elimination {
  static constexpr std::size_t kPanel = kLanesOf<Real>;

 public:
  explicit EliminationOf(const Setup& setup)
      : setup_(setup),
        context_(setup.context),
        members_(setup.members.begin(), setup.members.end()),
        centres_(setup.kernel.centres<Real>(points_of(members_))),
        storage_(context_.lease<FactorStorage>()),
        factor_(reserve_factor(), panels_for(members_.size())) {}

  bool factor(const Deadline& deadline) {
    context_.for_each(factor_.panels(), [&](std::size_t task) {
      const std::size_t p = factor_.panels() - 1 - task;  // the longest first
      const std::size_t first = p * kPanel;
      const std::size_t count = std::min(kPanel, members_.size() - first);
      Real* const values = factor_.panel(p);
      write_kernel(centres_, std::span{members_}.subspan(first, count), first + count,
                   first + kPanel, values);
      for (std::size_t lane = 0; lane < kPanel; ++lane) {
        values[(first + lane) * kPanel + lane] =
            static_cast<Real>(lane < count ? diagonal(members_[first + lane]) : 1);
      }
    });
    return factor_.factor(setup_.ridge / 4, deadline, context_);
  }

  std::vector<double> add(Kind kind, std::span<const std::size_t> which,
                          const Deadline& deadline) override {
    const std::size_t first = panels_.size();
    const std::size_t before = size_;
    Real* const values = buffers_.emplace_back(panels_for(which.size()) * panel_size()).data();
    for (std::size_t at = 0; at < which.size(); at += kPanel) {
      const auto own = which.subspan(at, std::min(kPanel, which.size() - at));
      panels_.push_back({values + at / kPanel * panel_size(),
                         kind,
                         {own.begin(), own.end()},
                         size_,
                         kind == Kind::member ? std::ranges::min(own) : 0});
      size_ += own.size();
    }
    const std::size_t count = panels_.size() - first;
    context_.for_each(count, [&](std::size_t at) { fill(panels_[first + at]); });
    // A few panels are halved, to give every thread some work.
    const std::size_t parts = count < 4 ? 2 : 1;
    context_.for_each(count * parts, [&](std::size_t task) {
      const Panel& panel = panels_[first + task / parts];
      const std::size_t lane = task % parts * kPanel / 2;
      if (lane < panel.which.size() && !deadline.has_passed())
        factor_.solve_lower(panel.values + lane, kPanel / parts, panel.first_row);
    });

    std::vector<double> rows(which.size() * size_);
    context_.for_each(count * panels_.size(), [&](std::size_t task) {
      const Panel& own = panels_[first + task % count];
      const Panel& other = panels_[task / count];
      if (other.first_variable > own.first_variable || deadline.has_passed()) return;
      write_entries(own, other, [&](std::size_t i, std::size_t j, double entry) {
        rows[(i - before) * size_ + j] = entry;
        if (j >= before) rows[(j - before) * size_ + i] = entry;
      });
    });
    return rows;
  }

  void load(std::span<const double> excesses) override {
    solved_ = {excesses, factor_.size()};
    factor_.solve_lower(solved_.values.data(), context_);
  }

  [[nodiscard]] std::vector<double> constants() const override {
    std::vector<double> products(size_);
    context_.for_each(panels_.size(), [&](std::size_t p) {
      const Panel& panel = panels_[p];
      const Real* const z = solved_.values.data() + panel.first_row;
      std::array<Real, kPanel> sums{};
      tiles_of<Real>().multiply({&z, 1, 1, panel.row(panel.first_row), kPanel, kPanel,
                                 members_.size() - panel.first_row, sums.data(), 0});
      for (std::size_t lane = 0; lane < panel.which.size(); ++lane)
        products[panel.first_variable + lane] = solved_.unit * sums[lane];
    });
    return products;
  }

  [[nodiscard]] std::vector<double> steps(std::span<const double> inputs) const override {
    const Scaled<Real> given(inputs, size_ + kPanel);
    std::vector<double> rest(members_.size());
    context_.for_ranges(rest.size(), 256, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) rest[i] = solved_.unit * solved_.values[i];
      for (const Panel& panel : panels_) {
        const Real* const own = &given.values[panel.first_variable];
        for (std::size_t i = std::max(begin, panel.first_row); i < end; ++i)
          rest[i] -= given.unit * tiles_of<Real>().dot(panel.row(i), own, kPanel);
      }
    });
    Scaled<Real> found(rest, factor_.size());
    factor_.solve_upper(found.values.data(), context_);
    for (std::size_t i = 0; i < rest.size(); ++i) rest[i] = found.unit * found.values[i];
    return rest;
  }

 private:
  /// Columns of Y. Its spare lanes are 0. So are the rows above `first_row`, which are never read.
  struct Panel {
    Real* values;
    Kind kind;
    std::vector<std::size_t> which;
    std::size_t first_variable;
    std::size_t first_row;
    [[nodiscard]] Real* row(std::size_t i) const { return values + i * kPanel; }
  };

  static std::size_t panels_for(std::size_t columns) { return (columns + kPanel - 1) / kPanel; }
  [[nodiscard]] std::size_t panel_size() const { return factor_.size() * kPanel; }
  [[nodiscard]] const Hinge& hinge(std::size_t j) const { return setup_.program.hinges[j]; }

  [[nodiscard]] std::vector<std::size_t> points_of(std::span<const std::size_t> hinges) const {
    std::vector<std::size_t> points;
    for (const std::size_t j : hinges) points.push_back(hinge(j).point);
    return points;
  }

  // Memory that is never touched costs nothing, and growing later would touch it all again.
  Real* reserve_factor() {
    const std::size_t values = PanelCholesky<Real>::values_for(panels_for(members_.size()));
    storage_->reserve(std::bit_ceil(values * sizeof(Real)));
    return static_cast<Real*>(static_cast<void*>(storage_->data()));
  }

  [[nodiscard]] double diagonal(std::size_t j) const {
    const double own = setup_.program.kernel.diagonal(setup_.program.points.row(hinge(j).point));
    return own + setup_.ridge * (own + setup_.typical);
  }

  /// The kernel values of some hinges with the first `count` centres, as a panel of `rows` rows.
  void write_kernel(const CentresOf<Real>& centres, std::span<const std::size_t> hinges,
                    std::size_t count, std::size_t rows, Real* out) const {
    typename CentresOf<Real>::Panel panel(centres);
    panel.load(setup_.program.points, points_of(hinges));
    for (std::size_t first = 0; first < count; first += Centres::kBlockRows)
      panel.write_block(first, std::min(Centres::kBlockRows, count - first), out + first * kPanel);
    for (std::size_t i = 0; i < count && hinges.size() < kPanel; ++i)
      std::fill(out + i * kPanel + hinges.size(), out + (i + 1) * kPanel, Real{0});
    std::fill(out + count * kPanel, out + rows * kPanel, Real{0});
  }

  void fill(const Panel& panel) const {
    if (panel.kind == Kind::outsider)
      return write_kernel(centres_, panel.which, members_.size(), factor_.size(), panel.values);
    std::fill(panel.row(panel.first_row / kPanel * kPanel), panel.row(factor_.size()), Real{0});
    if (panel.kind == Kind::offset) {
      for (std::size_t i = 0; i < members_.size(); ++i) panel.row(i)[hinge(members_[i]).offset] = 1;
      return;
    }
    for (std::size_t lane = 0; lane < panel.which.size(); ++lane)
      panel.row(panel.which[lane])[lane] = -1;
  }

  /// Gives `write` the tableau's entries between two panels' variables.
  template <class Write>
  void write_entries(const Panel& own, const Panel& other, const Write& write) const {
    constexpr std::size_t kDepth = 64;
    const std::size_t count = own.which.size();
    alignas(64) std::array<Real, kPanel * kPanel> tile{};
    if (own.kind == Kind::outsider && other.kind == Kind::outsider) {
      write_kernel(setup_.kernel.template centres<Real>(points_of(own.which)), other.which, count,
                   count, tile.data());
    }
    for (std::size_t r = 0; r < count; ++r) {
      Real* const line = &tile[r * kPanel];
      if (own.kind == Kind::outsider && other.kind == Kind::offset)
        line[hinge(own.which[r]).offset] = 1;
      if (&own == &other && own.kind != Kind::member)
        line[r] =
            static_cast<Real>(own.kind == Kind::offset ? -setup_.slack : diagonal(own.which[r]));
    }
    std::array<const Real*, kPanel> factors{};
    for (std::size_t i = std::max(own.first_row, other.first_row); i < members_.size();
         i += kDepth) {
      for (std::size_t r = 0; r < count; ++r) factors[r] = own.row(i) + r;
      tiles_of<Real>().multiply_subtract(
          {factors.data(), count, kPanel, other.row(i), kPanel, padded<Real>(other.which.size()),
           std::min(kDepth, members_.size() - i), tile.data(), kPanel});
    }
    for (std::size_t r = 0; r < count; ++r) {
      for (std::size_t lane = 0; lane < (&own == &other ? r + 1 : other.which.size()); ++lane)
        write(own.first_variable + r, other.first_variable + lane, tile[r * kPanel + lane]);
    }
  }

  Setup setup_;  // its members are not kept
  Context& context_;
  std::vector<std::size_t> members_;
  CentresOf<Real> centres_;
  std::shared_ptr<FactorStorage> storage_;
  PanelCholesky<Real> factor_;
  std::vector<BufferOf<Real>> buffers_;
  std::vector<Panel> panels_;
  std::size_t size_ = 0;        // the variables that have been added
  Scaled<Real> solved_{{}, 0};  // z
};

template <class Real>
std::unique_ptr<Elimination> factored(const Elimination::Setup& setup, const Deadline& deadline) {
  auto made = std::make_unique<EliminationOf<Real>>(setup);
  return made->factor(deadline) ? std::move(made) : nullptr;
}

}  // namespace

std::unique_ptr<Elimination> Elimination::make(Precision precision, const Setup& setup,
                                               const Deadline& deadline) {
  return precision == Precision::single ? factored<float>(setup, deadline)
                                        : factored<double>(setup, deadline);
}

}  // namespace riskcert
