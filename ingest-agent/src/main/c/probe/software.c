#include "probe/software.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/hash.h"
#include "common/process.h"
#include "probe/base.h"

// Lists of shell patterns, separated by spaces.
static const char INTERPRETERS[] = "python* pypy* julia* perl* ruby* octave*";
static const char CORE_SETTINGS[] = "SLURM_CPUS_PER_TASK OMP_*";
static const char SETTINGS[] =
    "OMPI_MCA_* I_MPI_* MPIR_CVAR_* MPICH_* MV2_* MVP_* UCX_* UCC_* FI_* PSM2_* PSM3_* HCOLL_* "
    "ROMIO_* GOMP_* KMP_* MKL_* OPENBLAS_* SLURM_CPU_BIND_TYPE "
    "SLURM_MPI_TYPE";
// What launchers tell each process, which would make any two runs differ, and anything secret.
static const char NOT_SETTINGS[] =
    "OMPI_MCA_orte_* OMPI_MCA_ess* OMPI_MCA_pmix OMPI_MCA_plm* OMPI_MCA_initial_wdir "
    "OMPI_MCA_PREFIXES OMPI_MCA_cpu_type OMPI_MCA_num_procs OMPI_MCA_shmem_RUNTIME_QUERY_hint "
    "I_MPI_INFO_* I_MPI_INTERNAL_* I_MPI_PIN_INFO I_MPI_PIN_MAPPING I_MPI_RETURN_* "
    "I_MPI_HYDRA_UUID I_MPI_HYDRA_BOOTSTRAP_EXEC* I_MPI_MPIRUN *_INTERFACE_HOSTNAME "
    "*KEY* *UUID* *TOKEN* *SECRET* *PASSW*";

static bool matches_any(const char *patterns, const char *name) {
  char pattern[64];
  while (*patterns) {
    int length = (int)strcspn(patterns, " ");
    snprintf(pattern, sizeof pattern, "%.*s", length, patterns);
    if (fnmatch(pattern, name, 0) == 0) return true;
    patterns += length + (patterns[length] == ' ');
  }
  return false;
}

// An interpreter's program is the first of its arguments that names a file.
static void find_script(char path[PATH_MAX]) {
  char arguments[4096], script[PATH_MAX];
  const char *end = arguments + read_process_file(getpid(), "cmdline", arguments, sizeof arguments);
  for (const char *next = strchr(arguments, '\0') + 1; next < end; next += strlen(next) + 1) {
    struct stat found;
    if (stat(next, &found) == 0 && S_ISREG(found.st_mode) && realpath(next, script)) {
      strcpy(path, script);
      return;
    }
  }
}

static void add_executable(struct facts *facts) {
  char path[PATH_MAX] = "";
  if (readlink("/proc/self/exe", path, sizeof path - 1) <= 0) return;
  if (matches_any(INTERPRETERS, basename(path))) find_script(path);
  add_fact(facts, "executable", path);
  struct stat found;
  if (stat(path, &found) != 0) return;
  uint64_t hash = hash_number(HASH_START, (uint64_t)found.st_size);
  char fingerprint[17];
  snprintf(fingerprint, sizeof fingerprint, "%016" PRIx64,
           hash_number(hash, (uint64_t)found.st_mtime));
  add_fact(facts, "fingerprint", fingerprint);
}

static void add_settings(struct facts *facts, const char *patterns) {
  static const char PREFIX[] = "env.";
  for (char **entry = environ; entry && *entry; entry++) {
    char key[128];
    const char *name = key + strlen(PREFIX), *equals = strchr(*entry, '=');
    if (!equals) continue;
    snprintf(key, sizeof key, "%s%.*s", PREFIX, (int)(equals - *entry), *entry);
    if (matches_any(patterns, name) && !matches_any(NOT_SETTINGS, name)) {
      add_fact(facts, key, equals + 1);
    }
  }
}

void add_software_facts(struct facts *facts, const char *library_version) {
  add_executable(facts);
  add_fact(facts, "library", library_version);
  add_settings(facts, CORE_SETTINGS);  // first, as the room may run out
  add_settings(facts, SETTINGS);
}
