// Who may read a file that is written.
#pragma once

#include <string>

#include "riskcert/files.hpp"

namespace riskcert {

/// Gives the open file `draft` the owner, group, mode and ACL of the file that it will replace, as
/// far as this process may. For `Readers::owner`, a file that all could read was never restricted
/// on purpose, so only its owner and those that its ACL names keep their access.
void inherit_permissions(int draft, const std::string& replaced, Readers readers);

}  // namespace riskcert
