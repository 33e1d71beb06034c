# shellcheck shell=sh
# Source this to have jobs in Apptainer and SingularityCE containers recorded. It binds the probe and the
# directory it writes to. Every image must then have glibc 2.28 or newer. Without it, containers run unwatched.
if [ -d /usr/lib/laggard/live ] && [ -d /run/laggard ]; then
  APPTAINER_BINDPATH=${APPTAINER_BINDPATH:-${SINGULARITY_BINDPATH:-}}
  export APPTAINER_BINDPATH="${APPTAINER_BINDPATH:+$APPTAINER_BINDPATH,}/usr/lib/laggard/live,/run/laggard"
  # Apptainer warns if the two differ.
  export SINGULARITY_BINDPATH="$APPTAINER_BINDPATH"
fi
