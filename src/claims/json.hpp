#pragma once

#include "core/json.hpp"
#include "riskcert/certificate.hpp"

namespace riskcert {

json::object to_json(const Certificate& certificate);

/// The certificate of a whole result or model file, with its claims.
Certificate certificate_in(const Field& result);

}  // namespace riskcert
