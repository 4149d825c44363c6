#include "core/permissions.hpp"

#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <linux/limits.h>
#include <sys/xattr.h>
#endif

namespace riskcert {
namespace {

#ifdef __linux__
/// Whether the file has an ACL, which then sets the draft's mode too. If that fails, the draft
/// stays private. `shut_out` may hold S_IRWXG and S_IRWXO.
bool copy_acl(int draft, const std::string& path, mode_t shut_out) {
  constexpr const char* kAttribute = "system.posix_acl_access";
  // As in linux/posix_acl.h, which the old kernel headers of the packages lack.
  constexpr char kGroupTag = 0x04;
  constexpr char kOthersTag = 0x20;
  std::string acl(XATTR_SIZE_MAX, '\0');
  const ssize_t size = getxattr(path.c_str(), kAttribute, acl.data(), acl.size());
  if (size <= 0) {
    fremovexattr(draft, kAttribute);  // the folder's default, which the old file did not have
    return false;
  }
  acl.resize(size);
  // After a version of 4 bytes, each entry has a tag and rights of 2 bytes, and an id of 4.
  for (std::size_t at = 4; at + 8 <= acl.size(); at += 8) {
    if ((acl[at] == kGroupTag && (shut_out & S_IRWXG) != 0) ||
        (acl[at] == kOthersTag && (shut_out & S_IRWXO) != 0))
      acl[at + 2] = 0;
  }
  fsetxattr(draft, kAttribute, acl.data(), acl.size(), 0);
  return true;
}
#else
bool copy_acl(int /*draft*/, const std::string& /*path*/, mode_t /*shut_out*/) { return false; }
#endif

}  // namespace

void inherit_permissions(int draft, const std::string& replaced, Readers readers) {
  struct stat old {};
  if (stat(replaced.c_str(), &old) != 0) return;
  const bool keeps_group = fchown(draft, old.st_uid, old.st_gid) == 0 ||
                           fchown(draft, static_cast<uid_t>(-1), old.st_gid) == 0;
  // The old group's rights must not pass to another.
  mode_t shut_out = keeps_group ? 0 : S_IRWXG;
  if (readers == Readers::owner && (old.st_mode & S_IROTH) != 0) shut_out = S_IRWXG | S_IRWXO;
  if (!copy_acl(draft, replaced, shut_out))
    fchmod(draft, old.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO) & ~shut_out);
}

}  // namespace riskcert
