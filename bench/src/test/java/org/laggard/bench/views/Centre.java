package org.laggard.bench.views;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.bench.cluster.TestCluster;
import org.laggard.bench.launch.Slurm;
import org.laggard.bench.support.Stack;
import org.laggard.cli.local.Ports;

/** Four nodes on two switches, under a real Slurm with accounting, set up as the manual says. */
final class Centre {
  static final String PROXY_SECRET = "between-proxy-and-server";

  private static final String SLURM =
      """
      AuthType=auth/munge
      CredType=cred/munge
      AccountingStorageType=accounting_storage/slurmdbd
      AccountingStorageHost=%s
      TopologyPlugin=topology/tree
      MailProg=FOLDER/mail-prog
      """;
  private static final String TOPOLOGY =
      """
      SwitchName=s1 Nodes=n[1-2]
      SwitchName=s2 Nodes=n[3-4]
      SwitchName=top Switches=s[1-2]
      """;
  private static final String MAILER =
      """
      { printf 'To: %%s@centre.test\\nSubject: %%s\\n\\n' "$3" "$2"; cat; } |
        curl --silent --crlf --noproxy '*' smtp://%s --mail-from slurm@centre.test --mail-rcpt "$3@centre.test" --upload-file -
      """;

  final TestCluster cluster;
  final SlurmDatabase database;
  final Slurm slurm;
  final Stack stack;
  final GreenMail mail;
  final List<JsonNode> posted = new CopyOnWriteArrayList<>();

  private final Path folder;
  private final Deque<AutoCloseable> parts;

  /** Whatever it starts is put on {@code parts}, for the caller to close. */
  Centre(Path folder, Deque<AutoCloseable> parts) throws IOException {
    this.folder = Files.setAttribute(folder, "unix:mode", 01777);
    this.parts = parts;
    started(new Munged(folder));
    cluster = started(TestCluster.start(4));
    cluster.apply("leaf", "s1", "n1", "n2");
    cluster.apply("leaf", "s2", "n3", "n4");
    mail = new GreenMail(new ServerSetup(Ports.free().getPort(), cluster.bridgeAddress(), "smtp"));
    mail.start();
    parts.push(mail::stop);
    String relay = cluster.bridgeAddress() + ":" + mail.getSmtp().getPort();

    write("topology.conf", TOPOLOGY);
    script("mail-prog", "");
    database = started(new SlurmDatabase(cluster, folder));
    slurm = started(new Slurm(cluster, folder, SLURM.formatted(cluster.address("n1"))));
    addAccounts(); // First, as Debian 12's slurmctld crashes when it hears of a new user.
    slurm.start();

    List<String> options =
        List.of(
            "--no-prometheus",
            "--smtp",
            relay,
            "--mail-from",
            "hpc@centre.test",
            "--webhook-file",
            write("webhook", startWebhook()).toString(),
            "--proxy-secret-file",
            write("secret", PROXY_SECRET).toString());
    stack =
        started(
            Stack.startOn(
                cluster.bridgeAddress(),
                cluster.bridgeAddress(),
                folder,
                options,
                Map.of("SLURM_CONF", folder.resolve("slurm.conf"))));
    cluster.startAgents(stack);
    // Stands in for /etc/laggard/client.env.
    String settings =
        "export LAGGARD_BUILD=never LAGGARD=%s LAGGARD_URL=%s SLURM_CONF=%s PATH='%s' MAILER=%s\n"
            .formatted(
                Checkout.path("laggard"),
                stack.url(),
                folder.resolve("slurm.conf"),
                System.getenv("PATH"),
                script("mailer", MAILER.formatted(relay)));
    for (String name : List.of("mail-prog", "health-check")) {
      script(name, settings + "exec " + Checkout.path("deploy/slurm/" + name) + " \"$@\"\n");
    }
  }

  /** On the login node. */
  Command as(String user, Command command) {
    return slurm.on(
        "n1",
        Command.of("setpriv", "--reuid", user, "--regid", "nogroup", "--clear-groups")
            .wrapping(command)
            .env("HOME", folder));
  }

  Command laggard(String user, String... arguments) {
    return as(user, Checkout.laggard(arguments).env("LAGGARD_URL", stack.url()));
  }

  /** Returns the job's id. */
  String submit(String user, String script, String... options) {
    Command sbatch = Command.of("sbatch", "--parsable", "--wrap", script).args((Object[]) options);
    return as(
            user,
            sbatch
                .env("LD_PRELOAD", Checkout.path("ingest-agent/target/native/liblaggard.so"))
                .env("OMPI_MCA_mpi_yield_when_idle", 1))
        .run()
        .orThrow()
        .out()
        .strip();
  }

  String run(Object... words) {
    return slurm.on("n1", Command.of(words)).run().orThrow().out().strip();
  }

  private void addAccounts() {
    run("sacctmgr", "-i", "add", "cluster", "test");
    run("sacctmgr", "-i", "add", "account", "physics,chemistry");
    run("sacctmgr", "-i", "add", "user", "bin,daemon", "account=physics");
    run("sacctmgr", "-i", "add", "user", "nobody", "account=chemistry");
    run("sacctmgr", "-i", "add", "coordinator", "account=physics", "names=daemon");
  }

  private String startWebhook() throws IOException {
    HttpServer webhook = HttpServer.create(Ports.free(), 0);
    webhook.createContext(
        "/",
        exchange -> {
          posted.add(Stack.parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
          exchange.sendResponseHeaders(204, -1);
        });
    webhook.start();
    parts.push(() -> webhook.stop(0));
    return "http://" + Ports.text(webhook.getAddress());
  }

  private <T extends AutoCloseable> T started(T part) {
    parts.push(part);
    return part;
  }

  private Path script(String name, String text) throws IOException {
    return Files.setAttribute(write(name, "#!/bin/sh\n" + text), "unix:mode", 0755);
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }
}
