package org.laggard.agent.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.agent.FakeKernel;
import org.laggard.agent.files.FileStatus;
import org.laggard.schemas.FabricPort;
import org.laggard.schemas.NodeFacts;
import org.laggard.schemas.ProcessState;

class KernelReadersTest {
  @TempDir Path root;

  @Test
  void readsANodeWithInfiniBandAndThrottleCounters() throws IOException {
    write("proc/stat", "cpu  100 20 30 9000 70 4 6 5 0 0\ncpu0 1\ncpu1 1\nintr 5\n");
    write(
        "proc/net/dev",
        """
        Inter-|   Receive                                                |  Transmit
         face |bytes    packets errs drop fifo frame compressed multicast|bytes    packets
            lo:  999 1 0 0 0 0 0 0   999 1 0 0 0 0 0 0
          eth0:  111 1 0 0 0 0 0 0  5000 1 0 0 0 0 0 0
           ib0:222222 1 0 0 0 0 0 0   70 1 0 0 0 0 0 0
        """);
    for (int cpu = 0; cpu < 2; cpu++) {
      String folder = "sys/devices/system/cpu/cpu" + cpu;
      write(folder + "/thermal_throttle/core_throttle_count", "3\n");
      write(folder + "/thermal_throttle/package_throttle_count", "10\n");
      write(folder + "/topology/thread_siblings_list", cpu + "\n");
      write(folder + "/topology/core_siblings_list", "0-1\n");
    }
    String port = "sys/class/infiniband/mlx5_0/ports/1/";
    write(port + "state", "4: ACTIVE\n");
    write(port + "rate", "2.5 Gb/sec (1X SDR)\n");
    write(port + "counters/symbol_error", "7\n");
    write(port + "counters/link_downed", "1\n");
    write(port + "counters/port_xmit_data", "250\n");

    assertThat(new NodeReader(kernel()).read())
        .isEqualTo(
            NodeFacts.newBuilder()
                .setCores(2)
                .setBusyCpuNanos(1_600_000_000L)
                .setStolenCpuNanos(50_000_000L)
                .setThermalThrottles(16L)
                .setIpSentBytes(5070L)
                .setPorts(List.of(new FabricPort("mlx5_0:1", true, 2.5, 8L, 1000L, false, false)))
                .build());
  }

  @Test
  void countsTwoThreadsOfACoreOnce() throws IOException {
    new FakeKernel(root).cpus(2, 2);
    var reader = new NodeReader(kernel());
    assertThat(reader.read().getCores()).isEqualTo(2);
    assertThat(reader.topology().cpuCount()).isEqualTo(4);

    write(
        "proc/stat",
        """
        cpu  230 0 0 170 0 0 0 0
        cpu0 100 0 0 0 0 0 0 0
        cpu1 10 0 0 90 0 0 0 0
        cpu2 100 0 0 0 0 0 0 0
        cpu3 20 0 0 80 0 0 0 0
        """);

    assertThat(reader.read().getBusyCpuNanos()).isEqualTo(1_300_000_000L);
  }

  @Test
  void leavesUnknownWhatTheKernelDoesNotTell() {
    NodeFacts node = new NodeReader(kernel()).read();

    assertThat(node.getBusyCpuNanos()).isNull();
    assertThat(node.getThermalThrottles()).isNull();
    assertThat(new ProcessReader(kernel()).read(7, 0, null)).isEqualTo(ProcessFacts.UNKNOWN);
    assertThat(new ControlGroups(kernel()).quotaThrottledNanos(7)).isNull();
  }

  @Test
  void readsAProcessWhoseNameImitatesTheFieldsAfterIt() throws IOException {
    write(
        "proc/7/stat", "7 (a) R 9 (b) T 1 7 7 0 -1 4194304 90 0 0 0 250 50 0 0 20 0 3 0 1000 0\n");
    write("proc/7/task/7/schedstat", "2000000000 10 5\n");
    write("proc/7/task/8/schedstat", "900000000 1500000000 5\n");
    write("proc/7/task/9/schedstat", "1000 20 5\n");
    write("proc/7/io", "rchar: 1\nwchar: 4096\n");
    write(
        "proc/7/status",
        "Name:\ta\nCpus_allowed:\t10f\nCpus_allowed_list:\t0-3,8\nMems_allowed:\t1\n");

    assertThat(new ProcessReader(kernel()).read(7, 10_000_000_000L, null))
        .isEqualTo(
            new ProcessFacts(
                ProcessState.STOPPED, 3_000_000_000L, 1_500_000_000L, 4096L, 3, 2, "0-3,8"));
  }

  @Test
  void findsAQuotaOnAGroupAboveTheRanksInEitherCgroupVersion() throws IOException {
    write("proc/7/cgroup", "0::/job/step\n");
    write("sys/fs/cgroup/job/step/cpu.stat", "usage_usec 9\nthrottled_usec 0\n");
    write("sys/fs/cgroup/job/cpu.stat", "usage_usec 9\nthrottled_usec 40\n");
    write("proc/8/cgroup", "3:cpuset:/x\n2:cpu,cpuacct:/pod\n0::/\n");
    write("sys/fs/cgroup/cpu/pod/cpu.stat", "nr_periods 3\nthrottled_time 77\n");

    assertThat(new ControlGroups(kernel()).quotaThrottledNanos(7)).isEqualTo(40_000);
    assertThat(new ControlGroups(kernel()).quotaThrottledNanos(8)).isEqualTo(77);
  }

  @Test
  void findsAnotherPodsQuotaOnlyWhereTheHostsGroupsAreMounted() throws IOException {
    write("proc/self/stat", "5 (java) S\n");
    write("proc/7/cgroup", "0::/../../job-pod/ranks\n");
    write("sys/fs/cgroup/cgroup.procs", "5\n");
    write("sys/fs/cgroup/pods/job-pod/cpu.stat", "usage_usec 9\nthrottled_usec 40\n");
    assertThat(new ControlGroups(kernel()).quotaThrottledNanos(7)).isNull();

    write("sys/fs/cgroup/cgroup.procs", "2\n");
    write("sys/fs/cgroup/pods/agent-pod/agent/cgroup.procs", "5\n");
    assertThat(new ControlGroups(kernel()).quotaThrottledNanos(7)).isEqualTo(40_000);
  }

  @Test
  void takesOnlyHeldWriteLocksForSignsOfARank() throws IOException {
    write(
        "proc/locks",
        """
        1: POSIX  ADVISORY  WRITE 41 00:19:500 0 EOF
        1: -> POSIX  ADVISORY  WRITE 42 00:19:500 0 EOF
        2: POSIX  ADVISORY  READ 43 00:19:600 0 EOF
        3: OFDLCK ADVISORY  WRITE -1 00:19:700 0 EOF
        """);

    assertThat(List.of(holder(0x19, 500), holder(0x19, 600), holder(0x19, 700)))
        .containsExactly(41, 0, 0);
  }

  @Test
  void findsALockByItsMountWhereFilesShowAnotherDevice() throws IOException {
    write(
        "proc/self/mountinfo",
        """
        21 1 259:300 / / rw - ext4 /dev/nvme0n1p1 rw
        22 21 0:32 /home /my\\040home rw - btrfs /dev/sda rw
        """);
    write(
        "proc/locks",
        """
        1: POSIX  ADVISORY  WRITE 41 00:20:500 0 EOF
        2: POSIX  ADVISORY  WRITE 42 103:12c:500 0 EOF
        """);

    assertThat(holder(0x2f, 500)).isEqualTo(41);
    assertThat(holder(0x11032c, 500)).isEqualTo(42);
  }

  private int holder(long device, long inode) {
    return new Locks(kernel())
        .holderOf(Path.of("/my home/a.rank"), new FileStatus(0, device, inode, 0, 1, 1));
  }

  private KernelFiles kernel() {
    return new KernelFiles(root);
  }

  private void write(String path, String text) throws IOException {
    Files.createDirectories(root.resolve(path).getParent());
    Files.writeString(root.resolve(path), text);
  }
}
