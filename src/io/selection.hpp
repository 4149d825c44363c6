// Which of a file's columns are the features and the target.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "io/column_reader.hpp"
#include "riskcert/io.hpp"

namespace riskcert {

struct Pick {
  /// As the file has it; its position gives the field.
  Column found;
  /// As the table will have it.
  Column column;
  Expect expect = Expect::one_kind;
};

struct Selection {
  std::vector<Pick> features{};
  std::optional<Pick> target{};
  std::size_t file_columns = 0;
  std::map<Role, Pick> roles{};
};

/// `found` lists the columns on offer, with `kind_is_guessed` set unless the file declares it.
Selection select_columns(const std::vector<Column>& found, const ReadOptions& options,
                         std::string_view source);

}  // namespace riskcert
