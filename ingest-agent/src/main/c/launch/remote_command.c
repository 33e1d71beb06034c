#include "launch/remote_command.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "launch/environment.h"

#define PLAIN "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./+@"

// On a host without the runner the daemon starts all the same, after the loader's complaint.
#define THROUGH_RUNNER \
  "'test -x \"$0\" && exec \"$0\" --preload \"$@\"; LD_PRELOAD=" LIBRARY_NAME " exec \"$@\"'"

// LAGGARD_HOP is the hop's id and then the values of these, percent-encoded and joined by commas.
static const char *const CARRIED[] = {"LAGGARD_RUN", "LAGGARD_JOB", "LAGGARD_DIR"};
enum { CARRIED_COUNT = 3, LONGEST_CARRIED = 1023, MOST_ADDED_WORDS = 6 };

bool is_daemon(const char *word) {
  static const char *const DAEMONS[] = {"orted", "prted", "hydra_pmi_proxy", "hydra_bstrap_proxy"};
  size_t length = strlen(word);
  if (length && word[length - 1] == '"') length--;  // MPICH quotes its path
  for (size_t i = 0; i < sizeof DAEMONS / sizeof *DAEMONS; i++) {
    size_t size = strlen(DAEMONS[i]);
    if (length < size || memcmp(word + length - size, DAEMONS[i], size) != 0) continue;
    if (length == size || strchr("/ ;\"", word[length - size - 1])) return true;
  }
  return false;
}

int find_daemon(int argc, char **argv) {
  for (int i = 1; i + 1 < argc; i++) {
    if (argv[i + 1][0] == '-' && is_daemon(argv[i])) return i;
  }
  return 0;
}

const char *option_value(int argc, char **argv, const char *name) {
  for (int i = 0; i + 1 < argc; i++) {
    if (strcmp(argv[i], name) == 0) return argv[i + 1];
  }
  return NULL;
}

static bool has_option(int argc, char **argv, int from, const char *name, const char *value) {
  const char *found = option_value(argc - from, argv + from, name);
  return found && strcmp(found, value) == 0;
}

static bool is_open_mpi(int argc, char **argv, int daemon_at) {
  return has_option(argc, argv, daemon_at, "ess", "\"env\"");
}

bool is_remote_shell(int argc, char **argv, int daemon_at) {
  return daemon_at > 1 && (is_open_mpi(argc, argv, daemon_at) ||
                           has_option(argc, argv, daemon_at, "--launcher", "ssh") ||
                           has_option(argc, argv, daemon_at, "--launcher", "rsh"));
}

static char *hop_word(uint64_t hop_id) {
  char *word = malloc(64 + CARRIED_COUNT * (3 * LONGEST_CARRIED + 1));
  if (!word) return NULL;
  char *end = word + sprintf(word, HOP "=%" PRIx64, hop_id);
  for (int i = 0; i < CARRIED_COUNT; i++) {
    const char *value = getenv(CARRIED[i]);
    end = stpcpy(end, ",");
    for (int at = 0; value && value[at] && at < LONGEST_CARRIED; at++) {
      end += sprintf(end, strchr(PLAIN, value[at]) ? "%c" : "%%%02x", (unsigned char)value[at]);
    }
  }
  return word;
}

static char *decode(char *text) {
  char *to = text;
  for (const char *from = text; *from; to++) {
    bool escaped = from[0] == '%' && from[1] && from[2];
    *to = escaped ? (char)strtoul((char[]){from[1], from[2], '\0'}, NULL, 16) : *from;
    from += escaped ? 3 : 1;
  }
  *to = '\0';
  return text;
}

uint64_t unpack_hop(void) {
  char *packed = getenv(HOP) ? strdup(getenv(HOP)) : NULL;
  if (!packed) return 0;
  set_variable(HOP, NULL);
  const char *own_directory = getenv("LAGGARD_DIR");
  char *rest = packed;
  uint64_t hop_id = strtoull(strsep(&rest, ","), NULL, 16);
  for (int i = 0; i < CARRIED_COUNT && rest; i++) {
    const char *value = decode(strsep(&rest, ","));
    set_variable(CARRIED[i], *value ? value : NULL);
  }
  if (own_directory) set_variable("LAGGARD_DIR", own_directory);
  set_variable(NODE_DIRECTORY, own_directory);
  free(packed);
  return hop_id;
}

// Leaves a plain path as it is, for a wrapper that hands Hydra's words to exec and not to a shell.
static char *quoted(const char *path) {
  if (!path[strspn(path, PLAIN)]) return strdup(path);
  char *word = malloc(4 * strlen(path) + 3);
  if (!word) return NULL;
  char *end = stpcpy(word, "'");
  for (; *path; path++) end = stpcpy(end, *path == '\'' ? "'\\''" : (char[]){*path, '\0'});
  strcpy(end, "'");
  return word;
}

// The library's entry in LD_PRELOAD. There is none where /etc/ld.so.preload names it.
static char *preloaded_path(void) {
  char *rest = getenv("LD_PRELOAD") ? strdup(getenv("LD_PRELOAD")) : NULL;
  while (rest) {
    char *entry = strsep(&rest, " :");
    if (strcmp(file_name(entry), LIBRARY_NAME) == 0) return quoted(entry);
  }
  return NULL;
}

// Returns how many words it wrote, or 0 on failure.
static int prefix_words(char *words[MOST_ADDED_WORDS], uint64_t hop_id, bool open_mpi) {
  int count = 0;
  words[count++] = "env";
  words[count++] = hop_word(hop_id);
  char *library = preloaded_path();
  if (getenv(RUNNER)) {
    words[count++] = "sh";
    words[count++] = "-c";
    words[count++] = THROUGH_RUNNER;
    words[count++] = quoted(getenv(RUNNER));
  } else if (library) {
    // Open MPI's ranks inherit the daemon's environment, so a preload of the remote login is kept.
    const char *login = open_mpi ? "\"`printenv LD_PRELOAD`\":" : "";
    if (asprintf(&words[count++], "LD_PRELOAD=%s%s", login, library) < 0) return 0;
  }
  for (int i = 0; i < count; i++) {
    if (!words[i]) return 0;
  }
  return count;
}

// Open MPI puts shell text before the daemon in the same word, and that text must stay in front.
static char *insert_before_daemon(const char *text, bool open_mpi, char *const *words, int count) {
  size_t split = open_mpi ? strlen(text) : 0, size = strlen(text) + 1;
  while (split && !strchr(" ;", text[split - 1])) split--;
  for (int i = 0; i < count; i++) size += strlen(words[i]) + 1;
  char *joined = malloc(size);
  if (!joined) return NULL;
  char *end = mempcpy(joined, text, split);
  for (int i = 0; i < count; i++) end = stpcpy(stpcpy(end, words[i]), " ");
  strcpy(end, text + split);
  return joined;
}

char **with_hop(int argc, char **argv, int daemon_at, uint64_t hop_id, bool one_word) {
  bool open_mpi = is_open_mpi(argc, argv, daemon_at);
  char *words[MOST_ADDED_WORDS];
  int count = prefix_words(words, hop_id, open_mpi);
  char **changed = count ? calloc((size_t)(argc + count + 1), sizeof *changed) : NULL;
  if (!changed) return NULL;
  char **end = mempcpy(changed, argv, (size_t)daemon_at * sizeof *argv);
  if (!open_mpi && !one_word) end = mempcpy(end, words, (size_t)count * sizeof *words);
  memcpy(end, argv + daemon_at, (size_t)(argc - daemon_at) * sizeof *argv);
  if (open_mpi || one_word) {
    *end = insert_before_daemon(argv[daemon_at], open_mpi, words, count);
  }
  return *end ? changed : NULL;
}
