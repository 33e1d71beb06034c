#include "stacks/privilege.h"

#include <grp.h>
#include <limits.h>
#include <linux/capability.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/process.h"

#ifndef CAP_PERFMON
#define CAP_PERFMON 38
#endif

enum { MOST_GROUPS = 1024, NAMER_MEMORY_BYTES = 512 << 20 };

static bool keep_capabilities(uint64_t kept) {
  struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
  struct __user_cap_data_struct sets[2];
  if (syscall(SYS_capget, &header, sets) != 0) return false;
  for (int half = 0; half < 2; half++) {
    uint32_t left = sets[half].permitted & (uint32_t)(kept >> 32 * half);
    sets[half] = (struct __user_cap_data_struct){.effective = left, .permitted = left};
  }
  return syscall(SYS_capset, &header, sets) == 0;
}

// False unless the real, effective and saved ids on that line of the status are one.
static bool read_id(const char *status, const char *label, unsigned *id) {
  const char *line = strstr(status, label);
  unsigned effective, saved;
  return line && sscanf(line + strlen(label), "%u %u %u", id, &effective, &saved) == 3 &&
         effective == *id && saved == *id;
}

static bool take_groups(const char *status) {
  static const char LABEL[] = "\nGroups:\t";
  char *at = strstr(status, LABEL);
  if (!at) return false;
  gid_t groups[MOST_GROUPS];
  size_t count = 0;
  for (at += strlen(LABEL); *at >= '0' && *at <= '9' && count < MOST_GROUPS; at += *at == ' ') {
    groups[count++] = (gid_t)strtoul(at, &at, 10);
  }
  return setgroups(count, groups) == 0;
}

bool become_owner(uid_t uid, pid_t pid) {
  if (uid == geteuid()) return true;
  static char status[16384];
  read_process_file(pid, "status", status, sizeof status);
  unsigned its_uid, gid;
  return uid != 0 && read_id(status, "\nUid:", &its_uid) && its_uid == uid &&
         read_id(status, "\nGid:", &gid) && prctl(PR_SET_KEEPCAPS, 1, 0, 0, 0) == 0 &&
         take_groups(status) && setresgid(gid, gid, gid) == 0 && setresuid(uid, uid, uid) == 0 &&
         keep_capabilities(UINT64_C(1) << CAP_SYS_PTRACE | UINT64_C(1) << CAP_PERFMON) &&
         prctl(PR_SET_DUMPABLE, 0, 0, 0, 0) == 0;
}

bool confine(void) {
  setrlimit(RLIMIT_DATA, &(struct rlimit){NAMER_MEMORY_BYTES, NAMER_MEMORY_BYTES});
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  // Root cannot read the maps of its own processes once it has fewer capabilities than they.
  return (geteuid() == 0 || keep_capabilities(0)) && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0) == 0;
}
