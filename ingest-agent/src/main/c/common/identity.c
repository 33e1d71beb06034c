#include "common/identity.h"

#include <inttypes.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/hash.h"
#include "common/process.h"

static const char *variable(const char *name) {
  const char *value = getenv(name);
  return value && *value ? value : NULL;
}

static const char *either(const char *first, const char *second) { return first ? first : second; }

static int number(const char *name, int otherwise) {
  const char *text = variable(name);
  if (!text) return otherwise;
  char *end;
  long value = strtol(text, &end, 10);
  return *end || value < 0 || value > INT_MAX ? otherwise : (int)value;
}

// The job id tells apart launches whose own marks repeat, as process ids and ports do in time.
static void name_world(struct identity *identity, uint64_t hash) {
  hash = hash_text(hash, variable("SLURM_JOB_ID"));
  snprintf(identity->world, TOKEN_BYTES, "launch-%016" PRIx64, hash);
}

static void read_open_mpi(struct identity *identity) {
  identity->launcher = variable("OMPI_MCA_orte_hnp_uri") ? "open-mpi-4" : "open-mpi-5";
  identity->rank = number("OMPI_COMM_WORLD_RANK", -1);
  identity->size = number("OMPI_COMM_WORLD_SIZE", 0);
  identity->local_size = number("OMPI_COMM_WORLD_LOCAL_SIZE", 0);
  uint64_t hash = hash_text(HASH_START, variable("PMIX_NAMESPACE"));
  name_world(identity, hash_text(hash, variable("OMPI_MCA_orte_precondition_transports")));
}

// MPICH's Hydra leaves no mark of the launch in the environment, but every proxy has mpiexec's
// address on its command line. Wrapper scripts may stand between the proxy and this process.
static uint64_t hash_control_port(uint64_t hash) {
  char arguments[2048];
  for (pid_t pid = getppid(); pid > 1; pid = parent_of(pid)) {
    size_t length = read_process_file(pid, "cmdline", arguments, sizeof arguments);
    for (const char *word = arguments; word < arguments + length; word += strlen(word) + 1) {
      if (strcmp(word, "--control-port") == 0) return hash_text(hash, word + strlen(word) + 1);
    }
  }
  return hash;
}

static void read_hydra(struct identity *identity) {
  const char *uuid = variable("I_MPI_HYDRA_UUID");
  identity->launcher = uuid ? "intel-hydra" : "mpich-hydra";
  identity->rank = number("PMI_RANK", number("PMI_ID", -1));
  identity->size = number("PMI_SIZE", 0);
  identity->local_size = number("MPI_LOCALNRANKS", 0);
  name_world(identity, uuid ? hash_text(HASH_START, uuid) : hash_control_port(HASH_START));
}

static void read_srun(struct identity *identity) {
  identity->launcher = "srun";
  identity->rank = number("SLURM_PROCID", -1);
  identity->size = number("SLURM_STEP_NUM_TASKS", 0);
  snprintf(identity->world, TOKEN_BYTES, "slurm-%.32s-%.32s-%d", variable("SLURM_JOB_ID"),
           variable("SLURM_STEP_ID"), number("SLURM_RESTART_COUNT", 0));
}

// MVAPICH's mpirun_rsh gives each launch its own process id.
static void read_mpirun_rsh(struct identity *identity) {
  identity->rank = number("PMI_ID", -1);
  identity->size = number("MPIRUN_NPROCS", 0);
  identity->local_size =
      number("MV2_COMM_WORLD_LOCAL_SIZE", number("MVP_COMM_WORLD_LOCAL_SIZE", 0));
  name_world(identity, hash_text(HASH_START, variable("MPIRUN_ID")));
}

// An id is unique only within one instance of Flux, and every batch job is one.
static void read_flux(struct identity *identity) {
  identity->rank = number("FLUX_TASK_RANK", -1);
  identity->size = number("FLUX_JOB_SIZE", 0);
  name_world(identity,
             hash_text(HASH_START, either(variable("FLUX_JOB_ID_PATH"), variable("FLUX_JOB_ID"))));
}

// Cray's PALS, any other PMIx server, or a program started with no launcher at all.
static void read_other(struct identity *identity) {
  identity->rank = number("PALS_RANKID", number("PMIX_RANK", number("PMI_RANK", -1)));
  identity->size = number("PMI_SIZE", 0);
  const char *mark = either(variable("PALS_APID"), variable("PMIX_NAMESPACE"));
  uint64_t alone = hash_number(hash_number(HASH_START, (uint64_t)getpid()), monotonic_ns());
  name_world(identity, mark ? hash_text(HASH_START, mark) : alone);
}

struct identity read_identity(void) {
  struct identity identity = {0};
  // srun comes last: inside an allocation, the others start their daemons as a step.
  if (variable("OMPI_COMM_WORLD_RANK")) {
    read_open_mpi(&identity);
  } else if (variable("MPI_LOCALNRANKS")) {
    read_hydra(&identity);
  } else if (variable("MPIRUN_ID") && variable("PMI_ID")) {
    read_mpirun_rsh(&identity);
  } else if (variable("FLUX_JOB_ID")) {
    read_flux(&identity);
  } else if (variable("SLURM_JOB_ID") && variable("SLURM_STEP_ID")) {
    read_srun(&identity);
  } else {
    read_other(&identity);
  }
  return identity;
}

static const char *run_token(const struct identity *identity) {
  return either(variable("LAGGARD_RUN"), identity->world);
}

void tag_run(char tag[RUN_TAG_BYTES], const struct identity *identity) {
  snprintf(tag, RUN_TAG_BYTES, ".%u-%016" PRIx64, geteuid(),
           hash_text(HASH_START, run_token(identity)));
}

// OpenMP may have bound the first thread to one place by now, which says nothing of the others.
static void add_affinity(struct facts *facts) {
  static const char LABEL[] = "\nCpus_allowed_list:\t";
  if (variable("OMP_PROC_BIND") || variable("OMP_PLACES") || variable("GOMP_CPU_AFFINITY")) return;
  char status[4096];
  read_process_file(getpid(), "status", status, sizeof status);
  char *label = strstr(status, LABEL), *end = label ? strchr(label + 1, '\n') : NULL;
  if (!end) return;
  *end = '\0';
  add_fact(facts, "cpus", label + strlen(LABEL));
}

// The variables in which each scheduler describes a job. Slurm comes first, as Flux runs within it.
struct scheduler {
  char mark[24], job[24], name[24], array_job[24], array_task[24], account[24], partition[24];
};

static const struct scheduler SCHEDULERS[] = {
    {"SLURM_JOB_ID", "SLURM_JOB_ID", "SLURM_JOB_NAME", "SLURM_ARRAY_JOB_ID", "SLURM_ARRAY_TASK_ID",
     "SLURM_JOB_ACCOUNT", "SLURM_JOB_PARTITION"},
    {"PBS_JOBID", "PBS_JOBID", "PBS_JOBNAME", "PBS_ARRAY_ID", "PBS_ARRAY_INDEX", "PBS_ACCOUNT",
     "PBS_QUEUE"},
    {"LSB_JOBID", "LSB_JOBID", "LSB_JOBNAME", "LSB_JOBID", "LSB_JOBINDEX", "LSB_PROJECT_NAME",
     "LSB_QUEUE"},
    {"FLUX_JOB_ID", "FLUX_JOB_ID", "FLUX_JOB_NAME", "", "", "", "FLUX_QUEUE"},
    // Much else sets JOB_ID too.
    {"SGE_ROOT", "JOB_ID", "JOB_NAME", "JOB_ID", "SGE_TASK_ID", "SGE_ACCOUNT", "QUEUE"},
};

static const struct scheduler *find_scheduler(void) {
  for (size_t i = 0; i < sizeof SCHEDULERS / sizeof *SCHEDULERS; i++) {
    if (variable(SCHEDULERS[i].mark) && variable(SCHEDULERS[i].job)) return &SCHEDULERS[i];
  }
  return SCHEDULERS;
}

static void add_job_facts(struct facts *facts) {
  const struct scheduler *scheduler = find_scheduler();
  // Outside an array, LSF's index is 0 and Grid Engine's "undefined". They count tasks from 1.
  int first_task = strcmp(scheduler->array_job, scheduler->job) == 0;
  add_fact(facts, "name", either(variable("LAGGARD_JOB"), variable(scheduler->name)));
  add_fact(facts, "job", variable(scheduler->job));
  if (number(scheduler->array_task, -1) >= first_task) {
    add_fact(facts, "array_job", variable(scheduler->array_job));
    add_fact(facts, "array_task", variable(scheduler->array_task));
  }
  add_fact(facts, "account", variable(scheduler->account));
  add_fact(facts, "partition", variable(scheduler->partition));
}

void add_identity_facts(struct facts *facts, const struct identity *identity) {
  bool own_step = identity->launcher && strcmp(identity->launcher, "srun") == 0;
  add_fact(facts, "run", run_token(identity));
  add_fact(facts, "world", identity->world);
  add_fact(facts, "launcher", identity->launcher);
  add_job_facts(facts);
  add_fact(facts, "step", own_step ? variable("SLURM_STEP_ID") : NULL);
  add_fact(facts, "restarts", variable("SLURM_RESTART_COUNT"));
  add_fact(facts, "warnings", variable("LAGGARD_WARNINGS"));
  add_affinity(facts);
}
