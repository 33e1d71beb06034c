# shellcheck shell=bash disable=SC2154 # bench/bin/cluster sets checkout, parts, name and state.
# Builds the cluster. Its namespaces have no names: each lives as long as its holder, which reads a
# pipe that only this shell can write to. However this shell ends, the holders then end what still
# runs in their namespaces, and the kernel takes links and mounts away with them.

# hold FOLDER OUTER_NETWORK: runs inside the new namespaces.
hold() {
  echo $$ >"$1/pid"
  read -r _
  [[ $(readlink /proc/$$/ns/net) != "$2" ]] || exit 1
  local pid
  for _ in 1 2 3; do
    for pid in $(pgrep --ns $$ --nslist net); do
      [[ $pid == "$$" ]] || kill -KILL "$pid" 2>/dev/null
    done
  done
  [[ $1 != */switch ]] || rm -rf "${1%/switch}"
}

# start_holder NAME UNSHARE_OPTION...
start_holder() {
  local folder=$state/$1
  shift
  mkdir -p "$folder"
  setsid unshare --net "$@" bash -c "$(declare -f hold); hold \"\$@\"" holder "$folder" \
    "$(readlink /proc/$$/ns/net)" <"$state/alive" 9>&- &
  holders+=($!)
  until [[ -s $folder/pid ]]; do
    kill -0 $! 2>/dev/null || fail "This machine does not allow new namespaces."
    sleep 0.01
  done
}

# The name of this machine's end of the uplink is the claim on a subnet.
build_switch() {
  start_holder switch
  local number
  for number in {1..250} none; do
    [[ $number != none ]] || fail "No subnet is free."
    ip link add "laggard$number" type veth peer name uplink netns "$!" 2>/dev/null && break
  done
  subnet=10.213.$number
  echo "$subnet" >"$state/subnet"
  ip address add "$subnet.254/24" dev "laggard$number"
  ip link set "laggard$number" up
  nsenter --target "$!" --net ip -batch - <<<'link add bridge type bridge
link set uplink master bridge up
link set bridge up'
}

# Each node's monotonic clock starts from another instant, as those of real hosts do.
build_node() {
  local node=n$1 folder=$state/n$1 switch
  switch=$(<"$state/switch/pid")
  start_holder "$node" --uts --ipc --mount --time --fork --monotonic $(($1 * 1000)) --boottime $(($1 * 1000))
  local pid
  pid=$(<"$folder/pid")
  mkdir -m 1777 "$folder/probe"
  cp "$state/nsswitch.conf" "$state/hosts" "$folder/"
  : >"$folder/resolv.conf"
  nsenter --target "$switch" --net ip -batch - <<<"link add $node type veth peer name eth0 netns $pid
link set $node master bridge up"
  nsenter --target "$pid" --net --uts --mount sh -e <<END
hostname $node
mount --bind $folder/probe $state/probe
mount --bind $folder/hosts /etc/hosts
mount --bind $folder/nsswitch.conf /etc/nsswitch.conf
mount --bind $folder/resolv.conf /etc/resolv.conf
mount --bind $state/ssh /usr/bin/ssh
mount -t tmpfs shm /dev/shm
mount -t sysfs sys /sys
ip -batch - <<LINKS
link set lo up
link set eth0 addrgenmode none
address add $subnet.$1/24 dev eth0
link set eth0 up
neighbour add $subnet.253 lladdr 02:00:00:00:00:fd dev eth0
LINKS
END
}

start_monitoring() {
  local url=http://127.${subnet#10.}.1:9470 kafka=$subnet.254:9092 number
  LAGGARD_DIR=$state/probe setpriv --pdeathsig TERM "$checkout/laggard" up --data "$state/stack" \
    --listen "${url#http://}" --kafka-listen "$kafka" 9>&- &
  stack=$!
  until curl --silent --fail --noproxy '*' --output /dev/null "$url/ready"; do
    kill -0 "$stack" 2>/dev/null || fail "The stack did not start."
    sleep 1
  done
  for ((number = 1; number <= $1; number++)); do
    "$checkout/bench/bin/cluster" --name "$name" agent "n$number" "$kafka" &>"$state/n$number/agent.log" 9>&- &
    disown
  done
  echo "export LAGGARD_URL=$url"
}

take_down() {
  if [[ -n ${stack:-} ]] && kill "$stack" 2>/dev/null; then
    wait "$stack" || true
  fi
  exec 9>&-
  wait "${holders[@]}" || true
  rm -rf "$state"
}

up() {
  local number caller=$PPID
  mkdir -p "${state%/*}"
  mkdir "$state" 2>/dev/null || fail "A cluster called $name is up already; choose another with --name."
  holders=()
  trap take_down EXIT
  trap 'exit 0' INT TERM HUP
  mkfifo "$state/alive"
  exec 9<>"$state/alive"
  build_switch
  mkdir "$state/probe"
  sed "s|@STATE@|$state|" "$parts/ssh" | install /dev/stdin "$state/ssh"
  sed 's/^hosts:.*/hosts: files/' /etc/nsswitch.conf >"$state/nsswitch.conf"
  printf '127.0.0.1 localhost\n%s.254 %s\n' "$subnet" "$(hostname)" >"$state/hosts"
  for ((number = 1; number <= $1; number++)); do
    echo "$subnet.$number n$number" >>"$state/hosts"
  done
  for ((number = 1; number <= $1; number++)); do
    build_node "$number"
  done
  [[ -n $2 ]] || start_monitoring "$1"
  echo "The cluster $name is up: n1 to n$1, with this machine at $subnet.254. Ctrl-C takes it down."
  while kill -0 "$caller" 2>/dev/null; do
    read -r -t 1 -u 9 _ || true
  done
}
