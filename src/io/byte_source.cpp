#include "io/byte_source.hpp"

#include <algorithm>
#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "riskcert/message.hpp"
#include "table/limits.hpp"

namespace riskcert {
namespace {

constexpr std::size_t kPieceBytes = std::size_t{1} << 16U;
constexpr int kPollMilliseconds = 100;
constexpr int kGzipWindow = 16 + MAX_WBITS;

}  // namespace

ByteSource::ByteSource(const std::string& path, Context& context)
    : context_(context),
      name_(path == "-" ? "standard input" : path),
      stored_(kPieceBytes, '\0'),
      descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) fail_to_read();
  struct stat status {};
  if (fstat(descriptor_, &status) == 0) file_bytes_ = static_cast<std::uint64_t>(status.st_size);
}

ByteSource::ByteSource(int descriptor, std::string name, Context& context)
    : context_(context),
      name_(std::move(name)),
      stored_(kPieceBytes, '\0'),
      descriptor_(dup(descriptor)) {
  if (descriptor_ < 0) fail_to_read();
}

ByteSource::~ByteSource() {
  if (is_gzipped_) inflateEnd(&stream_);
  close(descriptor_);
}

void ByteSource::fail_to_read() const {
  fail("cannot read ", name_, ": ", std::generic_category().message(errno));
}

std::string_view ByteSource::read_stored() {
  std::size_t size = 0;
  while (size < stored_.size() && !has_ended_) {
    context_.check_interrupt();
    pollfd input{descriptor_, POLLIN, 0};  // a silent pipe must not block an interrupt
    if (poll(&input, 1, kPollMilliseconds) <= 0) continue;
    const ssize_t count = read(descriptor_, stored_.data() + size, stored_.size() - size);
    if (count < 0 && errno != EINTR && errno != EAGAIN) fail_to_read();
    if (count > 0) size += static_cast<std::size_t>(count);
    has_ended_ = count == 0;
  }
  stored_bytes_ += size;
  stream_.next_in = reinterpret_cast<Bytef*>(stored_.data());
  stream_.avail_in = static_cast<uInt>(size);
  return {stored_.data(), size};
}

std::string_view ByteSource::read_gzipped() {
  inflated_.resize(kPieceBytes);
  stream_.next_out = reinterpret_cast<Bytef*>(inflated_.data());
  stream_.avail_out = kPieceBytes;
  while (stream_.avail_out > 0) {
    const bool is_starved = stream_.avail_in == 0 && read_stored().empty();
    if (is_starved && !is_inside_member_) break;
    if (!is_inside_member_ && *stream_.next_in == 0) {  // tapes and tar pad a file with zeros
      ++stream_.next_in;
      --stream_.avail_in;
      continue;
    }
    const int status = inflate(&stream_, Z_NO_FLUSH);
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status == Z_BUF_ERROR) fail(name_, ": the gzip data is cut short");
    if (status != Z_OK && status != Z_STREAM_END) fail(name_, ": the gzip data is damaged");
    is_inside_member_ = status == Z_OK;
    if (!is_inside_member_) inflateReset(&stream_);  // gzip files may be joined end to end
  }
  return {inflated_.data(), kPieceBytes - stream_.avail_out};
}

std::string_view ByteSource::next() {
  const bool is_first = stored_bytes_ == 0;
  std::string_view piece = is_gzipped_ ? read_gzipped() : read_stored();
  if (is_first && piece.starts_with("\x1F\x8B")) {
    if (inflateInit2(&stream_, kGzipWindow) != Z_OK) throw std::bad_alloc();
    is_gzipped_ = true;
    piece = read_gzipped();
  }
  given_bytes_ += piece.size();
  if (std::max(given_bytes_, file_bytes_) > kMaxFileBytes) {
    fail(name_, " is over the limit of ", kMaxFileBytes >> 30U, " GiB");
  }
  if (given_bytes_ > kFreelyExpandedBytes && given_bytes_ > kMaxExpansion * stored_bytes_) {
    fail(name_, " expands past the limit of ", kMaxExpansion, " times its compressed size; if it ",
         "is real data, decompress it first");
  }
  const std::uint64_t total = file_bytes_ == 0 ? kMaxFileBytes : file_bytes_;
  context_.report("reading", static_cast<double>(stored_bytes_) / static_cast<double>(total));
  return piece;
}

}  // namespace riskcert
