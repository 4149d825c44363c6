#pragma once

#include "core/json.hpp"
#include "riskcert/certificate.hpp"

namespace riskcert {

std::string_view name_of(Unit unit);

json::object to_json(const Certificate& certificate);
json::array to_json(const std::vector<Claim>& claims);
json::array to_json(const std::vector<Requirement>& requirements);

std::vector<Requirement> requirements_in(const Field& result);

/// Adds "certificate" and "claims" to a result.
void add_certificate(const Certificate& certificate, json::object& result);

/// A stored result, with its sentences made afresh from its claims and requirements.
json::object restated(json::object result);
/// The certificate of a whole result or model file, with its claims.
Certificate certificate_in(const Field& result);

}  // namespace riskcert
