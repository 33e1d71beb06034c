# shellcheck shell=bash
# Finds out which of jdk, java, maven, compiler, elfutils, mpi and prometheus are missing, and installs them.

is_demo() {
  [[ ${1:-} == demo && " $* " != *" --help "* && " $* " != *" -h "* && " $* " != *" --list "* ]]
}

has() {
  local name
  for name in "$@"; do
    command -v "$name" >/dev/null || return 1
  done
}

is_java_17() {
  local tool=${JAVA_HOME:+$JAVA_HOME/bin/}$1
  [[ $("$tool" --version 2>/dev/null) =~ ^[a-z]+\ ([0-9]+) ]] && ((BASH_REMATCH[1] >= 17))
}

is_present() {
  case $1 in
    jdk) is_java_17 javac ;;
    java) is_java_17 java ;;
    maven) has mvn ;;
    compiler) has cc make ;;
    elfutils) cc -E -x c - <<<'#include <elfutils/libdwfl.h>' &>/dev/null ;;
    mpi) has mpicc mpirun && mpicc -E -x c - <<<'#include <mpi.h>' &>/dev/null ;;
    prometheus) has prometheus ;;
  esac
}

title_of() {
  case $1 in
    jdk) echo "a JDK (17 or newer)" ;;
    java) echo "Java (17 or newer)" ;;
    maven) echo Maven ;;
    compiler) echo "a C compiler" ;;
    elfutils) echo "elfutils' library" ;;
    mpi) echo MPI ;;
    prometheus) echo Prometheus ;;
  esac
}

packages_of() {
  case $1/$2 in
    apt-get/jdk) echo default-jdk-headless ;;
    apt-get/java) echo default-jre-headless ;;
    apt-get/compiler) echo gcc libc6-dev make ;;
    apt-get/elfutils) echo libdw-dev ;;
    apt-get/mpi) echo openmpi-bin libopenmpi-dev ;;
    dnf/jdk) echo java-21-openjdk-devel ;;
    dnf/java) echo java-21-openjdk-headless ;;
    dnf/compiler) echo gcc make ;;
    dnf/elfutils) echo elfutils-devel ;;
    dnf/mpi) echo openmpi-devel ;;
    dnf/prometheus) echo golang-github-prometheus ;;
    *) echo "$2" ;;
  esac
}

# find_missing PART...: sets MISSING to their titles and INSTALL to the command that installs them.
find_missing() {
  local part manager=apt-get packages=
  has apt-get || ! has dnf || manager=dnf
  # Fedora and Red Hat keep MPI off the PATH.
  has mpirun || [[ ! -d /usr/lib64/openmpi/bin ]] || PATH=$PATH:/usr/lib64/openmpi/bin
  MISSING=
  for part in "$@"; do
    is_present "$part" && continue
    MISSING+="${MISSING:+, }$(title_of "$part")"
    packages+=" $(packages_of "$manager" "$part")"
  done
  INSTALL="dnf install -y$packages"
  [[ $manager == dnf ]] || INSTALL="apt-get update && apt-get install -y --no-install-recommends$packages"
}

require() {
  find_missing "$@"
  [[ -n $MISSING ]] || return 0
  echo "Missing: $MISSING. Install with: sudo sh -c '$INSTALL'" >&2
  return 1
}

# as_root COMMAND: asks for a password only at a terminal.
as_root() {
  local command="export DEBIAN_FRONTEND=noninteractive; $1"
  if ((EUID == 0)); then
    sh -c "$command"
  elif [[ -t 0 ]]; then
    has sudo && sudo sh -c "$command"
  else
    has sudo && sudo --non-interactive sh -c "$command" 2>/dev/null
  fi
}

is_agreed() {
  [[ -t 0 ]] || return 0
  local answer
  read -rp "Install with \"$INSTALL\"? [Y/n] " answer && [[ $answer != [nN]* ]]
}

set_up() {
  find_missing "$@"
  [[ -n $MISSING ]] || return 0
  if ((EUID == 0)) || has sudo; then
    echo "The demo needs $MISSING." >&2
    if is_agreed; then
      echo "Installing..." >&2
      as_root "$INSTALL" | sed -nu 's/^Setting up \([^ :]*\).*/  \1/p' >&2 || true
    fi
  fi
  # All but the alert can be shown without Prometheus.
  if ! require "$@"; then
    [[ $MISSING == Prometheus ]] || exit 1
  fi
}
