#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <limits>
#include <memory>
#include <string_view>
#include <typeindex>

#include "riskcert/control.hpp"

namespace riskcert {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr std::size_t kUnlimited = std::numeric_limits<std::size_t>::max();

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// A time limit that starts when it is made. The default never ends.
class Deadline {
 public:
  Deadline() = default;
  explicit Deadline(double seconds) : limit_(seconds) {}

  [[nodiscard]] double seconds_left() const { return limit_ - clock_.seconds(); }
  [[nodiscard]] bool has_passed() const { return seconds_left() <= 0; }
  /// The same deadline, brought forward.
  [[nodiscard]] Deadline earlier_by(double seconds) const {
    return Deadline(seconds_left() - seconds);
  }

 private:
  Stopwatch clock_;
  double limit_ = std::numeric_limits<double>::infinity();
};

/// The threads, cancellation and progress of one public call. Nothing is global, so calls can
/// run side by side, and after a fork.
class Context {
 public:
  explicit Context(Control control = {});
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  /// Runs task(0), ..., task(count - 1) on the threads, and rethrows the exception of the lowest
  /// task that failed. Called from inside a task, it runs on that task's thread.
  void for_each(std::size_t count, const std::function<void(std::size_t)>& task);

  /// Runs task(begin, end) over [0, count) in pieces of `grain`. The pieces do not depend on the
  /// number of threads, so neither do sums made from them.
  void for_ranges(std::size_t count, std::size_t grain,
                  const std::function<void(std::size_t, std::size_t)>& task);

  /// A `Scratch` that no one else holds, as its last user left it. One fit's large buffers thus
  /// serve the next, which spares the system clearing new pages. Safe on any thread.
  template <class Scratch>
  std::shared_ptr<Scratch> lease() {
    return std::static_pointer_cast<Scratch>(
        lease(typeid(Scratch), [] { return std::make_shared<Scratch>(); }));
  }

  /// Throws `Interrupted` once the caller has asked to stop. Safe on any thread.
  void check_interrupt();

  /// Reports progress. While a `Stage` exists it speaks instead, so a fit inside a search is quiet.
  void report(std::string_view stage, double share);

  /// Progress through a known number of steps, which may finish on any thread.
  class Stage {
   public:
    Stage(Context& context, std::string_view name, std::size_t steps);
    /// Holds the progress where it is.
    explicit Stage(Context& context);
    ~Stage();
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;
    /// Work that is expected to take longer counts as more steps.
    void finish_steps(std::size_t count);
    void finish_step() { finish_steps(1); }
    /// Until steps are next finished, `report` on this thread moves the share through so many.
    void follow_reports(std::size_t count);

   private:
    Context& context_;
    bool is_outermost_;
  };

 private:
  std::shared_ptr<void> lease(std::type_index type,
                              const std::function<std::shared_ptr<void>()>& make);

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace riskcert
