# shellcheck shell=bash
# Runs a laggard command. The caller sets LAGGARD_HOME, LAGGARD_COMMAND (its own path),
# LAGGARD_NATIVE and LAGGARD_JARS.

# The job comes first: without the launcher hook it runs unwatched.
run_job() {
  [[ ! -x $LAGGARD_NATIVE/laggard-run ]] || exec "$LAGGARD_NATIVE/laggard-run" "$@"
  while [[ ${1:-} == --job* ]]; do
    [[ $1 == --job=* ]] || shift
    shift
  done
  [[ ${1:-} != -- ]] || shift
  echo "laggard's probe is not built, so this job runs unwatched." >&2
  exec "$@"
}

# For the JVMs that carry a fleet's records. With Java 17's own limits on inlining, the compiler
# takes one core for several minutes after each start. Huge pages are asked for only where they exist.
fleet_java_options() {
  local pages=/sys/kernel/mm/transparent_hugepage/enabled
  printf '%s ' -XX:+UseParallelGC -XX:MaxInlineLevel=6 -XX:FreqInlineSize=80 -XX:InlineSmallCode=1000
  if grep -qsF '[madvise]' $pages; then
    printf '%s ' -XX:+UseTransparentHugePages
  fi
  echo
}

start_laggard() {
  [[ ${1:-} != run ]] || run_job "${@:2}"

  local java=${JAVA_HOME:+$JAVA_HOME/bin/}java options extra
  if ! command -v "$java" >/dev/null; then
    echo "laggard needs Java 17 or newer, and there is no $java." >&2
    exit 1
  fi
  local role=${1:-}
  [[ $role != up || " $* " != *" --site"[\ =]* ]] || role=site
  case $role in
    up | demo) options=(-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Xms256m -XX:+ExitOnOutOfMemoryError) ;;
    site | pipeline | server)
      read -ra options <<<"$(fleet_java_options) -XX:MaxRAMPercentage=50 -XX:+ExitOnOutOfMemoryError"
      ;;
    agent)
      options=(-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Xms8m -Xmx96m -XX:+ExitOnOutOfMemoryError)
      # The JVM's own housekeeping would wake a compute node several times a second.
      options+=(-XX:+IgnoreUnrecognizedVMOptions -XX:+UnlockDiagnosticVMOptions
        -XX:GuaranteedSafepointInterval=60000 -XX:AsyncDeflationInterval=60000)
      # Memory on a compute node is the jobs'. These save a tenth of the agent's.
      options+=(-Xmn3m -XX:MinHeapFreeRatio=10 -XX:MaxHeapFreeRatio=30 -XX:CICompilerCount=1
        -XX:ArchiveRelocationMode=0 -XX:MetaspaceReclaimPolicy=aggressive)
      export MALLOC_ARENA_MAX=1
      ;;
    *) options=(-XX:+UseSerialGC -XX:TieredStopAtLevel=1) ;;
  esac
  # A compute node has the agent's jar alone, and that is also the smaller start.
  local main=(-cp "$LAGGARD_JARS/laggard-cli.jar" org.laggard.cli.Main)
  if [[ ${1:-} == agent || ${1:-} == doctor || "${1:-} ${2:-}" == "nodes check" || ! -e ${main[1]} ]]; then
    local jars=("$LAGGARD_JARS"/laggard-*agent*.jar)
    main=(-cp "${jars[0]}" org.laggard.agent.AgentMain)
  elif [[ $LAGGARD_JARS/../classes.jsa -nt ${main[1]} ]]; then
    options+=(-XX:SharedArchiveFile="$LAGGARD_JARS/../classes.jsa" -Xlog:disable)
  fi
  read -ra extra <<<"${LAGGARD_JAVA_OPTIONS:-}"
  exec "$java" "${options[@]}" -XX:-UsePerfData \
    -Dfile.encoding=UTF-8 -Dsun.stdout.encoding=UTF-8 -Dstdout.encoding=UTF-8 \
    -Dorg.apache.avro.SERIALIZABLE_PACKAGES=org.laggard.schemas \
    -Dlaggard.home="$LAGGARD_HOME" -Dlaggard.command="$LAGGARD_COMMAND" \
    -Dlaggard.native="$LAGGARD_NATIVE" "${extra[@]}" \
    "${main[@]}" "$@"
}
