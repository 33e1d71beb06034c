#include "common/settings.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char CORE_SETTINGS[] = "SLURM_CPUS_PER_TASK OMP_*";
static const char SETTINGS[] =
    "OMPI_MCA_* I_MPI_* MPIR_CVAR_* MPICH_* MV2_* MVP_* UCX_* UCC_* FI_* PSM2_* PSM3_* HCOLL_* "
    "ROMIO_* GOMP_* KMP_* MKL_* OPENBLAS_* SLURM_CPU_BIND_TYPE "
    "SLURM_MPI_TYPE";
// What launchers tell each process, which would make any two runs differ, and plain secrets.
// Of the rest, the agent sends the values of known tuning settings only.
static const char NOT_SETTINGS[] =
    "OMPI_MCA_orte_* OMPI_MCA_ess* OMPI_MCA_pmix OMPI_MCA_plm* OMPI_MCA_initial_wdir "
    "OMPI_MCA_PREFIXES OMPI_MCA_cpu_type OMPI_MCA_num_procs OMPI_MCA_shmem_RUNTIME_QUERY_hint "
    "I_MPI_INFO_* I_MPI_INTERNAL_* I_MPI_PIN_INFO I_MPI_PIN_MAPPING I_MPI_RETURN_* "
    "I_MPI_HYDRA_UUID I_MPI_HYDRA_BOOTSTRAP_EXEC* I_MPI_MPIRUN *_INTERFACE_HOSTNAME "
    "*_precondition_transports *KEY* *UUID* *TOKEN* *SECRET* *PASSW*";

bool matches_any(const char *patterns, const char *name) {
  char pattern[64];
  while (*patterns) {
    int length = (int)strcspn(patterns, " ");
    snprintf(pattern, sizeof pattern, "%.*s", length, patterns);
    if (fnmatch(pattern, name, 0) == 0) return true;
    patterns += length + (patterns[length] == ' ');
  }
  return false;
}

// Returns how many more may be added.
static int add_settings(struct facts *facts, const char *patterns, int most) {
  static const char PREFIX[] = "env.";
  for (char **entry = environ; entry && *entry && most > 0; entry++) {
    char key[128];
    const char *name = key + strlen(PREFIX), *equals = strchr(*entry, '=');
    if (!equals) continue;
    snprintf(key, sizeof key, "%s%.*s", PREFIX, (int)(equals - *entry), *entry);
    if (matches_any(patterns, name) && !matches_any(NOT_SETTINGS, name)) {
      add_fact(facts, key, equals + 1);
      most--;
    }
  }
  return most;
}

void add_setting_facts(struct facts *facts, int most) {
  // Those that give a rank's cores come first, as the room may run out.
  add_settings(facts, SETTINGS, add_settings(facts, CORE_SETTINGS, most));
}
