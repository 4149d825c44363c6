#pragma once

#include <string_view>

namespace riskcert {

enum class NameHint { unit, none, category };

/// What a column's name says it holds: `patient` and `orderId` name units; `age`, `home region` and
/// `country_id` name categories or quantities, which new rows will share with the old.
NameHint hint_in_name(std::string_view name);

}  // namespace riskcert
