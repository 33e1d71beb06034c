# shellcheck shell=bash
# Builds a checkout when its sources are newer than the last build. LAGGARD_BUILD=never skips that.

# is_stale STAMP PATH...
is_stale() {
  [[ ${LAGGARD_BUILD:-} != never ]] || return 1
  [[ ! -e $1 || -n $(find "${@:2}" -newer "$1" -print -quit) ]]
}

# build_once STAMP COMMAND PATH...: runs COMMAND if PATHs are stale, one build at a time.
build_once() {
  local stamp=$1 command=$2
  is_stale "$stamp" "${@:3}" || return 0
  if ! mkdir -p "${stamp%/*}" 2>/dev/null || [[ ! -w ${stamp%/*} ]]; then
    [[ ! -e $stamp ]] || return 0 # Someone else's checkout: run what they built.
    echo "laggard cannot be built, as $LAGGARD_HOME is not writable." >&2
    return 1
  fi
  (
    flock 9
    is_stale "$stamp" "${@:3}" || exit 0
    # Stamped with the start, so that a file saved during the build counts as newer.
    touch "$stamp.new"
    "$command" </dev/null >&2 9>&- && mv "$stamp.new" "$stamp"
  ) 9>"$stamp.lock"
}

run_make() {
  make --silent --directory="$LAGGARD_HOME/ingest-agent/src/main/c"
}

run_maven() {
  require jdk maven compiler || return 1
  local log=$LAGGARD_HOME/cli/target/build.log
  echo "Building laggard. The first build downloads its libraries and takes a few minutes."
  rm -rf "$LAGGARD_JARS" "$LAGGARD_JARS/../classes.jsa"
  if ! mvn --batch-mode --no-transfer-progress --file "$LAGGARD_HOME/pom.xml" \
    --projects cli --also-make -Dmaven.test.skip package 2>&1 |
    tee "$log" | sed -nu 's/^.*Building laggard-\([a-z-]*\) .*\(\[[0-9/]*\]\)$/  \2 \1/p'; then
    echo "The build failed: $(sed -n 's/^.*\[ERROR\] //p' "$log" | head -n 1) (see $log)."
    return 1
  fi
  archive_classes &>/dev/null || true
}

# Short commands spend most of their time loading classes. This has the JVM save those of one run.
archive_classes() {
  printf 'bytes time (us)\n1 1.0\n2 1.1\n4 1.3\n' |
    LAGGARD_JAVA_OPTIONS=-XX:ArchiveClassesAtExit=classes.jsa LAGGARD_BUILD=never \
      env --chdir="$LAGGARD_JARS/.." "$LAGGARD_COMMAND" explain -
}

build_native() {
  build_once "$LAGGARD_NATIVE/built" run_make "$LAGGARD_HOME/ingest-agent/src/main/c"
}

# The build leaves it out while elfutils is missing, which may have been installed since.
build_stack_reader() {
  [[ ${LAGGARD_BUILD:-} == never || -e $LAGGARD_NATIVE/laggard-stacks || ! -w $LAGGARD_NATIVE ]] ||
    ! is_present elfutils || run_make
}

build_all() {
  local module sources=("$LAGGARD_HOME/pom.xml")
  for module in schemas ingest-agent analysis flink-jobs report alerts server explain cli; do
    sources+=("$LAGGARD_HOME/$module/pom.xml")
    [[ ! -d $LAGGARD_HOME/$module/src/main ]] || sources+=("$LAGGARD_HOME/$module/src/main")
  done
  build_once "$LAGGARD_HOME/cli/target/built" run_maven "${sources[@]}"
}
