# shellcheck shell=sh
# Source this to have jobs in Apptainer containers recorded. It binds the probe and the directory it
# writes to. Every image must then have glibc 2.28 or newer. Without it, containers run unwatched.
if [ -d /usr/lib/laggard/live ] && [ -d /run/laggard ]; then
  export APPTAINER_BINDPATH="${APPTAINER_BINDPATH:+$APPTAINER_BINDPATH,}/usr/lib/laggard/live,/run/laggard"
fi
