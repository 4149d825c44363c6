#include "core/context.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <string>
#include <system_error>
#include <thread>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/cores.hpp"
#include "riskcert/error.hpp"

namespace riskcert {
namespace {

constexpr double kSecondsBetweenCallbacks = 0.05;
// Solvers start thousands of short loops, and waking a sleeping thread costs more than one.
constexpr double kSecondsOfSpinning = 5e-4;

template <class Condition>
bool spin_until(const Condition& is_met) {
  for (const Stopwatch clock; clock.seconds() < kSecondsOfSpinning; std::this_thread::yield()) {
    if (is_met()) return true;
  }
  return false;
}

/// One call of `for_each`. A worker that arrives late finds nothing left, and is not waited for.
struct Loop {
  const std::function<void(std::size_t)>* task = nullptr;
  std::size_t count = 0;
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> finished = 0;
  std::atomic<std::size_t> first_failure = std::numeric_limits<std::size_t>::max();
  std::exception_ptr failure;
};

}  // namespace

struct Context::State {
  StandardArithmetic arithmetic;
  Control control;
  std::thread::id owner = std::this_thread::get_id();
  std::atomic<bool> is_interrupted = false;
  Stopwatch since_callback;

  std::string stage;
  double share = 0;
  std::size_t stage_steps = 0;  // nonzero while a Stage exists
  std::atomic<std::size_t> finished_steps = 0;
  double followed_steps = 0;
  double followed_share = 0;

  std::mutex mutex;
  std::condition_variable loop_started;
  std::condition_variable loop_finished;
  std::vector<std::pair<std::type_index, std::shared_ptr<void>>> scratch;
  std::vector<std::thread> workers;
  std::shared_ptr<Loop> loop;
  std::atomic<std::size_t> generation = 0;
  bool is_in_loop = false;
  bool is_closing = false;
  bool has_called_back = false;

  [[nodiscard]] bool on_owner() const { return std::this_thread::get_id() == owner; }

  void run_callbacks() {
    if (!on_owner() || (has_called_back && since_callback.seconds() < kSecondsBetweenCallbacks))
      return;
    has_called_back = true;
    since_callback = {};
    if (stage_steps > 0) {
      share = (static_cast<double>(finished_steps) + followed_share * followed_steps) /
              static_cast<double>(stage_steps);
    }
    if (control.progress && !stage.empty()) control.progress(stage, share);
    if (!is_interrupted && control.should_stop && control.should_stop()) is_interrupted = true;
  }

  void check_interrupt() {
    run_callbacks();
    if (is_interrupted) throw Interrupted();
  }

  void take_tasks(Loop& current) {
    for (std::size_t i = current.next++; i < current.count; i = current.next++) {
      try {
        check_interrupt();
        if (i < current.first_failure) (*current.task)(i);
      } catch (...) {
        const std::lock_guard lock(mutex);
        if (i < current.first_failure) {
          current.first_failure = i;
          current.failure = std::current_exception();
        }
      }
      if (++current.finished == current.count) {
        const std::lock_guard lock(mutex);
        loop_finished.notify_one();
      }
    }
  }

  void work() {
    for (std::size_t seen = 0;;) {
      const auto has_news = [&] { return generation != seen; };
      spin_until(has_news);
      std::unique_lock lock(mutex);
      loop_started.wait(lock, has_news);
      if (is_closing) return;
      seen = generation;
      const std::shared_ptr<Loop> current = loop;
      lock.unlock();
      take_tasks(*current);
    }
  }

  void start(const std::shared_ptr<Loop>& current) {
    const std::lock_guard lock(mutex);
    try {
      while (workers.size() + 1 < std::min(control.threads, current->count)) {
        workers.emplace_back([this] { work(); });
      }
    } catch (const std::system_error&) {
      control.threads = workers.size() + 1;  // the answer is the same on fewer threads
    }
    loop = current;
    ++generation;
    loop_started.notify_all();
  }

  void wait_for(const Loop& current) {
    const auto is_done = [&] { return current.finished == current.count; };
    if (spin_until(is_done)) return;
    while (!is_done()) {
      try {
        run_callbacks();
      } catch (...) {
        is_interrupted = true;  // the tasks still use the caller's stack, so they must end first
      }
      std::unique_lock lock(mutex);
      loop_finished.wait_for(lock, std::chrono::milliseconds(20), is_done);
    }
  }
};

Context::Context(Control control) : state_(std::make_unique<State>()) {
  state_->control = std::move(control);
  if (state_->control.threads == 0) state_->control.threads = usable_cores();
}

Context::~Context() {
  {
    const std::lock_guard lock(state_->mutex);
    state_->is_closing = true;
    ++state_->generation;
  }
  state_->loop_started.notify_all();
  for (std::thread& worker : state_->workers) worker.join();
}

void Context::for_each(std::size_t count, const std::function<void(std::size_t)>& task) {
  State& state = *state_;
  if (count <= 1 || !state.on_owner() || state.is_in_loop || state.control.threads == 1) {
    for (std::size_t i = 0; i < count; ++i) {
      state.check_interrupt();
      task(i);
    }
    return;
  }
  const auto loop = std::make_shared<Loop>();
  loop->task = &task;
  loop->count = count;
  state.start(loop);
  state.is_in_loop = true;
  state.take_tasks(*loop);
  state.wait_for(*loop);
  state.is_in_loop = false;
  if (loop->failure) std::rethrow_exception(loop->failure);
}

void Context::for_ranges(std::size_t count, std::size_t grain,
                         const std::function<void(std::size_t, std::size_t)>& task) {
  for_each((count + grain - 1) / grain,
           [&](std::size_t piece) { task(piece * grain, std::min(count, (piece + 1) * grain)); });
}

std::shared_ptr<void> Context::lease(std::type_index type,
                                     const std::function<std::shared_ptr<void>()>& make) {
  const std::lock_guard lock(state_->mutex);
  for (const auto& [its_type, kept] : state_->scratch) {
    if (its_type != type || kept.use_count() > 1) continue;
    std::atomic_thread_fence(std::memory_order_acquire);  // after its last user's writes
    return kept;
  }
  return state_->scratch.emplace_back(type, make()).second;
}

void Context::check_interrupt() { state_->check_interrupt(); }

void Context::report(std::string_view stage, double share) {
  if (state_->on_owner() && state_->stage_steps == 0) {
    state_->stage = stage;
    state_->share = std::clamp(share, 0.0, 1.0);
  } else if (state_->on_owner() && state_->followed_steps > 0) {
    state_->followed_share = std::max(state_->followed_share, std::min(share, 1.0));
  }
  check_interrupt();
}

Context::Stage::Stage(Context& context, std::string_view name, std::size_t steps)
    : context_(context),
      is_outermost_(context.state_->on_owner() && context.state_->stage_steps == 0) {
  if (!is_outermost_) return;
  context.state_->stage = name;
  context.state_->stage_steps = std::max<std::size_t>(steps, 1);
  context.state_->finished_steps = 0;
}

Context::Stage::Stage(Context& context)
    : context_(context),
      is_outermost_(context.state_->on_owner() && context.state_->stage_steps == 0) {
  if (!is_outermost_) return;
  context.state_->stage_steps = 1000;
  context.state_->finished_steps = static_cast<std::size_t>(1000 * context.state_->share);
}

Context::Stage::~Stage() {
  finish_steps(0);
  if (is_outermost_) context_.state_->stage_steps = 0;
}

void Context::Stage::finish_steps(std::size_t count) {
  if (!is_outermost_) return;
  State& state = *context_.state_;
  state.finished_steps += count;
  if (state.on_owner()) state.followed_steps = state.followed_share = 0;
}

void Context::Stage::follow_reports(std::size_t count) {
  if (is_outermost_) context_.state_->followed_steps = static_cast<double>(count);
}

}  // namespace riskcert
