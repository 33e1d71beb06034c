package org.laggard.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.agent.support.Mpi;
import org.laggard.bench.cluster.TestCluster;
import org.laggard.bench.site.TopicReader;
import org.laggard.bench.support.Stack;
import org.laggard.cli.local.Ports;
import org.laggard.cli.stack.EmbeddedBroker;
import org.laggard.schemas.Baseline;
import org.laggard.schemas.Topics;

/** The commands of docs/install.md as they stand there, on three fresh hosts under systemd. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class InstallGuideCheck {
  private static final String IMAGE = "localhost/stand-in/host";
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /** What a site has before laggard: names, and ssh between its hosts. */
  private static final String SITE =
      """
      printf '127.0.0.1 localhost\\n%s head1\\n%s n1\\n%s n2\\n' >/etc/hosts
      printf 'StrictHostKeyChecking no\\nLogLevel error\\n' >/etc/ssh/ssh_config.d/site.conf
      printf 'mpi_yield_when_idle = 1\\nhwloc_base_binding_policy = none\\n' >>/etc/openmpi/openmpi-mca-params.conf
      chown -R user /home/user
      cp -r /home/user/.ssh /root
      """;

  @TempDir static Path folder;
  private static TestCluster links;
  private static final List<Machine> MACHINES = new ArrayList<>();
  private static Machine head;

  @BeforeAll
  static void boot() throws IOException {
    Path home = Files.createDirectories(folder.resolve("home/.ssh")).getParent();
    Command.of("ssh-keygen", "-q", "-N", "", "-t", "ed25519", "-f", home.resolve(".ssh/id_ed25519"))
        .run()
        .orThrow();
    Files.copy(home.resolve(".ssh/id_ed25519.pub"), home.resolve(".ssh/authorized_keys"));
    Mpi.OPEN_MPI_4.compile(
        Checkout.path("deploy/src/test/c/uneven.c"), home.resolve("solver"), "-g");
    Path image =
        Path.of(Command.of("podman", "image", "mount", IMAGE).run().orThrow().out().strip());
    links = TestCluster.start(3);
    for (String name : List.of("n1", "n2", "head1")) {
      head =
          new Machine(
              name, links, name.equals("head1") ? "n3" : name, image, folder.resolve(name), home);
      MACHINES.add(head);
      head.run(SITE.formatted(links.address("n3"), links.address("n1"), links.address("n2")));
    }
    for (Path deb :
        List.of(Release.artifact("laggard_*.deb"), Release.artifact("laggard-node_*.deb"))) {
      head.put(deb, "/root/" + deb.getFileName());
    }
  }

  @AfterAll
  static void powerOff() {
    MACHINES.forEach(Machine::close);
    links.close();
    Command.of("podman", "image", "unmount", IMAGE).run();
  }

  @Test
  @Order(1)
  void tenCommandsLeadToAFindingWithItsLine() throws IOException {
    List<List<String>> blocks = commandsUnder("Up to 1,000 nodes");
    assertThat(blocks.get(0).size() + blocks.get(1).size()).isLessThanOrEqualTo(10);

    blocks.get(0).forEach(head::run);
    String printed = "";
    for (String command : blocks.get(1)) {
      printed = head.shell("user", command).run().orThrow().out();
    }

    System.out.println(printed);
    assertThat(printed).contains("imbalance", "n2", "refine_mesh (uneven.c:");
    assertThat(MACHINES.get(0).run("laggard doctor; stat -c '%U %a' /etc/laggard/node.properties"))
        .contains("will be seen", "laggard 600");
    assertThat(
            head.shell("user", "cat /etc/laggard/node.properties || cat /etc/laggard/site.key")
                .run()
                .out())
        .isEmpty();
  }

  @Test
  @Order(2)
  void aRebootOfTheCentralHostUnderAJobLosesNothing() {
    try (Command.Running job = job("through", 600).start()) {
      awaitReport("through", report -> !report.path("findings").isEmpty());
      head.reboot();
      job.await(PATIENCE).orThrow();
    }

    assertThat(exactReport("through", 600).path("findings").findValuesAsText("kind"))
        .containsExactly("imbalance");
    exactReport("trial", 400);
  }

  @Test
  @Order(3)
  void aRebootOfTheNodesWhileTheCentralHostIsDownLosesNothing() {
    head.powerOff();
    job("spooled", 20).run().orThrow();
    MACHINES.subList(0, 2).forEach(Machine::reboot);
    head.powerOn();

    exactReport("spooled", 20);
  }

  @Test
  @Order(4)
  void theHistoryAndTheBaselinesMoveToTheSitesOwnKafka() throws IOException {
    var address = new InetSocketAddress(links.bridgeAddress(), Ports.free().getPort());
    try (var broker = EmbeddedBroker.start(folder.resolve("kafka"), address)) {
      for (String command : commandsUnder("Moving to the site's Kafka").get(0)) {
        head.run(command.replace("kafka1:9092", broker.address()));
      }

      assertThat(TopicReader.readAll(broker.address(), Topics.BASELINES, Baseline.class))
          .anyMatch(baseline -> baseline.getRunIds().size() > 1);
      job("moved", 20).run().orThrow();
      exactReport("moved", 20);
      exactReport("trial", 400);
      assertThat(head.run("systemctl is-active laggard laggard-pipeline laggard-server || true"))
          .isEqualTo("inactive\nactive\nactive\n");
    }
  }

  @Test
  @Order(5)
  void noUnitHasFailedOrBeenRefusedAnythingByItsHardening() {
    for (Machine machine : MACHINES) {
      String journal = machine.run("journalctl --no-pager --unit 'laggard*'");
      System.out.println(journal);
      assertThat(journal)
          .contains("Started")
          .doesNotContain(
              "Failed with result", "not permitted", "Permission denied", "Read-only", "\tat ");
    }
  }

  /** The lines of each block of commands under a heading. */
  private static List<List<String>> commandsUnder(String heading) throws IOException {
    String section = Files.readString(Checkout.path("docs/install.md")).split("# " + heading, 2)[1];
    return Pattern.compile("(?s)```sh\n(.*?)```")
        .matcher(section)
        .results()
        .map(block -> block.group(1).lines().toList())
        .toList();
  }

  private static Command job(String name, int steps) {
    return MACHINES
        .get(0)
        .shell(
            "user", "laggard run --job %s -- mpirun -H n1,n2 ./solver %d".formatted(name, steps));
  }

  private static JsonNode exactReport(String job, int steps) {
    JsonNode report = awaitReport(job, seen -> seen.path("complete").asBoolean());
    assertThat(report.at("/calls/0/call").asText()).isEqualTo("MPI_Barrier");
    assertThat(report.at("/calls/0/count").asInt()).isEqualTo(2 * steps);
    return report;
  }

  private static JsonNode awaitReport(String job, Predicate<JsonNode> condition) {
    return await(job)
        .atMost(PATIENCE)
        .pollInterval(Duration.ofSeconds(3))
        .until(
            () -> {
              Command.Result asked = head.shell("user", "laggard report --json " + job).run();
              return asked.status() == 0 ? Stack.parse(asked.out()) : MissingNode.getInstance();
            },
            condition);
  }
}
