#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <zlib.h>

#include "core/context.hpp"

namespace riskcert {

/// The bytes of a file or of standard input, decompressed if they are gzipped.
class ByteSource {
 public:
  ByteSource(const std::string& path, Context& context);
  /// Reads a copy of the descriptor.
  ByteSource(int descriptor, std::string name, Context& context);
  ~ByteSource();
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;

  /// The next piece, valid until the next call; empty at the end.
  std::string_view next();
  /// The file's name in messages.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool is_gzipped() const { return is_gzipped_; }

 private:
  std::string_view read_stored();
  std::string_view read_gzipped();
  [[noreturn]] void fail_to_read() const;

  Context& context_;
  std::string name_;
  std::string stored_;
  std::string inflated_;
  int descriptor_;
  z_stream stream_{};
  bool is_gzipped_ = false;
  bool is_inside_member_ = false;
  bool has_ended_ = false;
  std::uint64_t file_bytes_ = 0;
  std::uint64_t stored_bytes_ = 0;
  std::uint64_t given_bytes_ = 0;
};

}  // namespace riskcert
