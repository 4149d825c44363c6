#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace riskcert {

/// "homeRegion_2" has the words "home" and "region". The rules of reading depend on it.
std::vector<std::string> words_of_name(std::string_view name);

/// Whether it is one of the words in `list`, which spaces set apart.
bool is_listed_word(std::string_view list, std::string_view word);

enum class NameHint { unit, none, category, quantity, time };

/// What a column's name says it holds. `patient` and `orderId` name units. `home region` and
/// `country_id` name categories, which new rows will share with the old. `age` is a quantity, and
/// `created_at` a time.
NameHint hint_in_name(std::string_view name);

/// Whether any of its words has to do with time, as in `day_of_year` and `lead_time` alike.
bool mentions_time(std::string_view name);

/// Whether it names a measure that all the rows of one person share, such as `height_cm`.
bool names_trait(std::string_view name);

}  // namespace riskcert
