# An MPI job with the probe: two mounts and two variables. With an MPI operator, give the same to
# the launcher's and the workers' pod templates. The namespace must allow hostPath volumes.
apiVersion: batch/v1
kind: Job
metadata:
  name: melt
spec:
  template:
    spec:
      restartPolicy: Never
      securityContext: {runAsNonRoot: true, runAsUser: 1000}
      containers:
        - name: mpi
          image: your-lammps-image
          command: [mpirun, -n, '4', lmp, -in, in.melt]
          env:
            - {name: LD_PRELOAD, value: /usr/lib/laggard/live/liblaggard.so}
            - {name: LAGGARD_JOB, value: melt}
          volumeMounts:
            - {name: laggard-probe, mountPath: /usr/lib/laggard/live, readOnly: true}
            - {name: laggard-files, mountPath: /run/laggard}
      volumes:
        - {name: laggard-probe, hostPath: {path: /var/lib/laggard/live, type: Directory}}
        - {name: laggard-files, hostPath: {path: /run/laggard, type: Directory}}
