// Reading the dict of settings, whose types `riskcert._settings` has checked.
#pragma once

#include <type_traits>

#include "bindings.hpp"
#include "riskcert/options.hpp"

namespace riskcert::python {

template <class T>
void assign(nb::handle given, T& value) {
  if constexpr (std::is_enum_v<T>) {
    parse(nb::cast<std::string_view>(given), value);
  } else {
    value = nb::cast<T>(given);
  }
}

inline void assign(nb::handle given, ClassWeights& weights) {
  weights.balanced = nb::isinstance<nb::str>(given);
  if (nb::isinstance<nb::dict>(given)) assign(given, weights.by_label);
}

template <class T>
void assign(nb::handle given, std::optional<T>& value) {
  if (!given.is_none()) assign(given, value.emplace());
}

template <class T>
void assign(nb::handle given, std::vector<T>& values) {
  for (const nb::handle item : given) assign(item, values.emplace_back());
}

/// A setting that is absent or None keeps the library's default.
template <class T>
void read(const nb::dict& settings, const OptionSpec& spec, T& value) {
  const nb::str name(spec.keyword().c_str());
  if (settings.contains(name) && !settings[name].is_none()) assign(settings[name], value);
}

template <class Struct>
void read_all(const nb::dict& settings, Struct& options) {
  for_each_option(
      options, [&](const OptionSpec& spec, auto& value, auto...) { read(settings, spec, value); });
}

template <class Struct>
Struct options_from(const nb::dict& settings) {
  Struct options;
  read_all(settings, options);
  return options;
}

inline bool has_seed(const nb::dict& settings) {
  return settings.contains("random_state") && !settings["random_state"].is_none();
}

/// For a job that trains on X, to which Python cannot see what was done before.
inline void read_training_protocol(const nb::dict& settings, Protocol& protocol) {
  read_all(settings, protocol);
  protocol.is_seed_given = has_seed(settings);
  protocol.may_be_preprocessed = true;
}

template <class Struct>
Struct training_options(const nb::dict& settings) {
  auto options = options_from<Struct>(settings);
  read_training_protocol(settings, options.claims.protocol);
  return options;
}

}  // namespace riskcert::python
