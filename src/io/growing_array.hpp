#pragma once

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <memory>
#include <new>
#include <span>
#include <vector>

namespace riskcert {

/// Numbers whose count is not known beforehand. A vector holds two copies while it grows;
/// realloc moves a large block by remapping its pages.
template <class Number>
class GrowingArray {
 public:
  /// Adds so many numbers, for the caller to set, and returns the first.
  Number* extend(std::size_t count) {
    if (size_ + count > capacity_) set_capacity(size_ + size_ / 8 + count + kStep);
    size_ += count;
    return numbers_.get() + size_ - count;
  }
  void push_back(Number number) { *extend(1) = number; }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::span<Number> span() { return {numbers_.get(), size_}; }

  std::shared_ptr<const Number> release() && {
    set_capacity(size_);
    return std::move(numbers_);
  }

  /// Moves the numbers from the end, so that this block shrinks as the vector fills.
  std::vector<Number> to_vector() && {
    std::vector<Number> moved;
    moved.reserve(size_);
    while (size_ > 0) {
      const auto tail = span().last(std::min(size_, kStep + size_ / 8));
      moved.insert(moved.end(), tail.rbegin(), tail.rend());
      size_ -= tail.size();
      set_capacity(size_);
    }
    std::reverse(moved.begin(), moved.end());
    return moved;
  }

 private:
  static constexpr std::size_t kStep = 4096;

  // NOLINTBEGIN(cppcoreguidelines-no-malloc): new has nothing like realloc
  struct Free {
    void operator()(Number* numbers) const { std::free(numbers); }
  };

  void set_capacity(std::size_t capacity) {
    Number* old = numbers_.release();
    void* block = std::realloc(old, std::max<std::size_t>(capacity, 1) * sizeof(Number));
    numbers_.reset(block == nullptr ? old : static_cast<Number*>(block));
    if (block == nullptr) throw std::bad_alloc();
    capacity_ = capacity;
  }
  // NOLINTEND(cppcoreguidelines-no-malloc)

  std::unique_ptr<Number, Free> numbers_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace riskcert
