#include "numerics/cholesky.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "numerics/tiles.hpp"

namespace riskcert {
namespace {

constexpr std::size_t kBlock = 32;
constexpr std::size_t kParallelSize = 192;

// Some tens of roundoffs: above the error of a pivot, and below anything that could matter.
double ridge_for(double diagonal) { return 2e-14 * diagonal + 1e-200; }

}  // namespace

void Cholesky::reset(std::size_t size, std::size_t capacity) {
  size_ = size;
  step_ = padded(capacity) + 8;
  values_.reserve(capacity * step_);
  for (std::size_t i = 0; i < size; ++i) {
    std::fill(row(i) + i / kBlock * kBlock, row(i) + padded(size), 0.0);
  }
}

// Subtracts the contribution of U's rows [from, to) from a rectangle of A.
void Cholesky::eliminate(std::size_t from, std::size_t to, std::size_t first_row, std::size_t rows,
                         std::size_t column, std::size_t lanes) {
  std::array<const double*, 48> factors{};
  for (std::size_t done = 0; done < rows; done += factors.size()) {
    const std::size_t count = std::min(factors.size(), rows - done);
    for (std::size_t r = 0; r < count; ++r) factors[r] = row(from) + first_row + done + r;
    tiles().multiply_subtract({factors.data(), count, step_, row(from) + column, step_, lanes,
                               to - from, row(first_row + done) + column, step_});
  }
}

void Cholesky::factor_block(std::size_t first, std::size_t last,
                            const std::vector<double>& ridges) {
  for (std::size_t i = first; i < last; ++i) {
    double* line = row(i);
    line[i] = std::sqrt(std::max(line[i], 0.0) + ridges[i]);
    for (std::size_t j = i + 1; j < last; ++j) line[j] /= line[i];
    for (std::size_t j = i + 1; j < last; ++j) {
      tiles().add_multiple(row(j) + j, -line[j], line + j, last - j);
    }
  }
}

// Left-looking: a block of rows is finished from all the rows above it, a strip of columns a task.
bool Cholesky::factor(Context& context, const Deadline& deadline) {
  std::vector<double> ridges(size_);
  for (std::size_t i = 0; i < size_; ++i) ridges[i] = ridge_for(row(i)[i]);
  for (std::size_t first = 0; first < size_; first += kBlock) {
    if (deadline.has_passed()) return false;
    const std::size_t last = std::min(first + kBlock, size_);
    const auto bring_up_to_date = [&](std::size_t column, std::size_t lanes) {
      for (std::size_t from = 0; from < first; from += 3 * kBlock) {
        eliminate(from, std::min(first, from + 3 * kBlock), first, last - first, column, lanes);
      }
    };
    bring_up_to_date(first, padded(last - first));
    factor_block(first, last, ridges);
    const auto finish_strip = [&](std::size_t begin, std::size_t end) {
      const std::size_t column = last + begin;
      const std::size_t lanes = padded(end - begin);
      bring_up_to_date(column, lanes);
      for (std::size_t i = first; i < last; ++i) {
        const std::size_t group = i - i % 4;
        if (i == group) eliminate(first, i, i, 4, column, lanes);
        double* line = row(i) + column;
        for (std::size_t k = group; k < i; ++k) {
          tiles().add_multiple(line, -row(k)[i], row(k) + column, lanes);
        }
        const double inverse = 1 / row(i)[i];
        for (std::size_t lane = 0; lane < lanes; ++lane) line[lane] *= inverse;
      }
    };
    context.for_ranges(size_ - last, size_ < kParallelSize ? size_ : kBlock, finish_strip);
  }
  return true;
}

void Cholesky::solve_lower(double* x) const {
  const Tiles& tile = tiles();
  for (std::size_t i = 0; i < size_; ++i) {
    if (x[i] == 0) continue;
    x[i] /= row(i)[i];
    tile.add_multiple(x + i + 1, -x[i], row(i) + i + 1, size_ - i - 1);
  }
}

void Cholesky::solve_upper(double* x) const {
  const Tiles& tile = tiles();
  for (std::size_t i = size_; i-- > 0;) {
    x[i] = (x[i] - tile.dot(row(i) + i + 1, x + i + 1, size_ - i - 1)) / row(i)[i];
  }
}

void Cholesky::append(std::vector<double>& column) {
  solve_lower(column.data());
  const double rest = column[size_] - tiles().dot(column.data(), column.data(), size_);
  column[size_] = std::sqrt(std::max(rest, 0.0) + ridge_for(column[size_]));
  for (std::size_t i = 0; i <= size_; ++i) row(i)[size_] = column[i];
  ++size_;
}

}  // namespace riskcert
