#include "riskcert/files.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <random>
#include <system_error>

#include <fcntl.h>
#include <unistd.h>

#include "core/permissions.hpp"
#include "riskcert/message.hpp"

namespace riskcert {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxDocumentBytes = std::size_t{4} << 30U;

struct CloseFile {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

[[noreturn]] void fail_to(std::string_view action, const std::string& path, int code) {
  fail("cannot ", action, " ", path, ": ", std::generic_category().message(code));
}

bool write_all(const File& file, std::string_view content) {
  return file && std::fwrite(content.data(), 1, content.size(), file.get()) == content.size() &&
         std::fflush(file.get()) == 0;
}

}  // namespace

std::string read_file(const std::string& path) {
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file) fail_to("read", path, errno);
  std::string content;
  std::array<char, 65536> buffer{};
  while (const std::size_t size = std::fread(buffer.data(), 1, buffer.size(), file.get())) {
    if (content.size() + size > kMaxDocumentBytes) fail(path, " is over the limit of 4 GiB");
    content.append(buffer.data(), size);
  }
  if (std::ferror(file.get()) != 0) fail_to("read", path, errno);
  return content;
}

std::optional<int> descriptor_named(const std::string& path) {
  constexpr int kMostLinks = 40;
  std::error_code error;
  fs::path place = fs::absolute(path, error);
  for (int links = 0; !error && links < kMostLinks; ++links) {
    if (fs::equivalent(place.parent_path(), "/dev/fd", error)) {
      const std::string name = place.filename().string();
      int descriptor = -1;
      std::from_chars(name.data(), name.data() + name.size(), descriptor);
      return concat(descriptor) == name ? std::optional(descriptor) : std::nullopt;
    }
    place = place.parent_path() / fs::read_symlink(place, error);
  }
  return std::nullopt;
}

void check_writable(const std::string& path) {
  std::error_code ignored;
  if (path.empty()) fail("the name of the output file is empty");
  if (fs::is_directory(path, ignored)) fail_to("write", path, EISDIR);
  if (const std::optional<int> descriptor = descriptor_named(path)) {
    const int flags = fcntl(*descriptor, F_GETFL);
    if (flags < 0 || (flags & O_ACCMODE) == O_RDONLY) fail_to("write", path, EBADF);
    return;
  }
  const fs::path place =
      fs::exists(path, ignored) ? fs::path(path) : fs::absolute(path).parent_path() / "";
  if (access(place.c_str(), W_OK) != 0) fail_to("write", path, errno);
}

void write_file_atomically(const std::string& path, std::string_view content, Readers readers) {
  check_writable(path);
  // Opening it by name would empty a log that the shell has opened for appending.
  if (const std::optional<int> descriptor = descriptor_named(path)) {
    if (!write_all(File(fdopen(dup(*descriptor), "wb")), content)) fail_to("write", path, errno);
    return;
  }
  std::error_code ignored;
  const fs::file_status old = fs::status(path, ignored);
  if (fs::is_other(old)) {  // a device or a pipe must not be replaced by a file
    if (!write_all(File(std::fopen(path.c_str(), "wb")), content)) fail_to("write", path, errno);
    return;
  }
  const std::string target = fs::exists(old) ? fs::canonical(path).string() : path;
  const std::string draft = concat(target, ".", std::random_device()(), ".tmp");
  // Whoever opens the draft can read it later, so it never allows more than the final file.
  const mode_t mode = readers == Readers::owner || fs::exists(old) ? 0600 : 0666;
  const int descriptor = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (descriptor < 0) fail_to("write", path, errno);
  inherit_permissions(descriptor, target, readers);
  const File file(fdopen(descriptor, "wb"));
  if (!write_all(file, content) || fsync(fileno(file.get())) != 0 ||
      std::rename(draft.c_str(), target.c_str()) != 0) {
    const int code = errno;
    fs::remove(draft, ignored);
    fail_to("write", path, code);
  }
}

std::string companion_program(const std::string& name) {
  std::error_code ignored;
  const std::filesystem::path beside =
      std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path() / name;
  return access(beside.c_str(), X_OK) == 0 ? beside.string() : name;
}

}  // namespace riskcert
