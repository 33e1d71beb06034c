#include "launch/task.h"

#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "common/directory.h"
#include "common/process.h"
#include "launch/environment.h"
#include "launch/start_time.h"

static bool is_child_of_stepd(void) {
  static const char STEPD[] = "slurmstepd";
  char name[32];
  read_process_file(getppid(), "comm", name, sizeof name);
  return strncmp(name, STEPD, strlen(STEPD)) == 0;
}

// The prolog is the child of the process that will become the task. Its context alone does not
// tell, as Slurm leaves that in the task's environment too.
static bool is_task_prolog(void) {
  const char *task_pid = getenv("SLURM_TASK_PID");
  return task_pid && atoi(task_pid) == getppid() && is_child_of_stepd();
}

bool add_slurm_step(struct mark *mark) {
  if (!is_child_of_stepd()) return false;
  add_number(mark, "stepd", process_started_ns(getppid()));
  add_fact(&mark->facts, "node", getenv("SLURMD_NODENAME"));
  add_fact(&mark->facts, "nodes", getenv("SLURM_STEP_NODELIST"));
  return true;
}

void add_process(struct mark *mark, pid_t pid) {
  char pid_namespace[32] = "";
  if (readlink("/proc/self/ns/pid", pid_namespace, sizeof pid_namespace - 1) < 0) return;
  add_number(mark, "pid", (uint64_t)pid);
  add_fact(&mark->facts, "pid_namespace", pid_namespace);
}

static void mark_prolog(struct identity *identity) {
  struct mark mark;
  identity->launcher = NULL;  // the step may only be carrying the daemons of an mpirun
  begin_mark(&mark, "prolog", program_started_ns(), identity);
  add_slurm_step(&mark);
  publish_mark(&mark, true);
}

static void mark_task(const struct identity *identity) {
  struct mark mark;
  begin_mark(&mark, "task", program_started_ns(), identity);
  add_number(&mark, "rank", (uint64_t)identity->rank);
  add_number(&mark, "size", (uint64_t)identity->size);
  add_fact(&mark.facts, "executable", (const char *)getauxval(AT_EXECFN));
  add_slurm_step(&mark);
  publish_mark(&mark, true);
}

// srun leaves the context of its own prolog in the environment that it gives the tasks.
static bool is_other_slurm_script(void) {
  if (!getenv("SLURM_SCRIPT_CONTEXT") || variable_is("SLURM_SCRIPT_CONTEXT", "prolog_task"))
    return false;
  bool launched =
      getenv("OMPI_COMM_WORLD_RANK") || getenv("MPI_LOCALNRANKS") || is_child_of_stepd();
  return !(variable_is("SLURM_SCRIPT_CONTEXT", "prolog_srun") && launched);
}

void mark_if_task(void) {
  if (!getenv("OMPI_COMM_WORLD_RANK") && !getenv("MPI_LOCALNRANKS") && !getenv("SLURM_STEP_ID")) {
    return;
  }
  if (is_other_slurm_script() || switched_off()) return;
  struct identity identity = read_identity();
  if (identity.rank < 0) return;
  set_variable(STAGE, STAGE_TASK);
  if (getenv(NODE_DIRECTORY)) set_variable("LAGGARD_DIR", getenv(NODE_DIRECTORY));
  if (is_task_prolog()) {
    mark_prolog(&identity);
  } else {
    mark_task(&identity);
  }
}
