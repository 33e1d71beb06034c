// srun with --export=NONE or a list gives its tasks only what is listed, and its SLURM_ variables.
#ifndef LAGGARD_SRUN_EXPORT_H
#define LAGGARD_SRUN_EXPORT_H

// In srun, before main: adds the library and laggard's own variables to such a list.
void extend_srun_export(int argc, char **argv);

#endif
