package org.laggard.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.laggard.agent.support.Checkout;
import org.laggard.agent.support.Command;
import org.laggard.alerts.monitoring.MonitoringFiles;
import org.laggard.bench.support.Stack;
import org.laggard.cli.Main;
import org.laggard.flink.JobMain;
import org.laggard.flink.kafka.TopicSetup;
import picocli.CommandLine;

/** What units, Compose and manifests say must be what the code accepts. */
class ManifestsIT {
  @ParameterizedTest
  @CsvSource({
    "laggard, up",
    "laggard-agent, agent",
    "laggard-pipeline, pipeline",
    "laggard-server, server"
  })
  void aUnitsCommandParsesWithEveryOptionOfTheExample(String unit, String part) throws IOException {
    var variables = new Properties();
    String example = Files.readString(Checkout.path("deploy/systemd/laggard.env"));
    variables.load(new StringReader(example.replaceAll("(?m)^#(\\w+=)", "$1")));
    String line =
        Files.readAllLines(Checkout.path("deploy/systemd/" + unit + ".service")).stream()
            .filter(setting -> setting.startsWith("ExecStart="))
            .findFirst()
            .orElseThrow();
    for (String name : variables.stringPropertyNames()) {
      line = line.replaceAll("\\$\\{?" + name + "\\b}?", variables.getProperty(name));
    }
    List<String> words = List.of(line.replaceFirst(".*?laggard ", "").split(" ", -1));

    assertThat(commandOf(words)).isEqualTo(part);
  }

  @Test
  void composeIsValidAndItsCommandsParse() {
    Command config =
        Command.of(
                Release.condaTool("kubernetes", "docker-compose"),
                "--file",
                Checkout.path("deploy/compose/compose.yaml"))
            .args("config", "--format", "json");

    List<String> commands =
        Stack.parse(config.run().orThrow().out())
            .path("services")
            .valueStream()
            .filter(service -> service.path("image").asText().startsWith("laggard:"))
            .filter(service -> !service.hasNonNull("entrypoint"))
            .map(service -> commandOf(words(service.path("command"))))
            .toList();

    assertThat(commands).containsExactlyInAnyOrder("pipeline", "server");
  }

  @Test
  void theManifestsCommandsParse() throws IOException {
    var commands = new ArrayList<String>();
    for (JsonNode manifest : manifests()) {
      for (JsonNode container : manifest.at("/spec/template/spec/containers")) {
        commands.add(commandOf(words(container.path("args"))));
      }
      if (manifest.path("kind").asText().equals("FlinkDeployment")) {
        assertThat(manifest.at("/spec/image").asText()).startsWith("laggard-flink:");
        String[] words = words(manifest.at("/spec/job/args")).toArray(String[]::new);
        commands.add(
            JobMain.commandLine().parseArgs(words).matchedPositional(0).stringValues().get(0));
      }
    }

    assertThat(commands).containsExactlyInAnyOrder("agent", "server", "run", "fleet");
  }

  @Test
  void strimzisTopicsAreThoseThatTheJobsWouldCreate() throws IOException {
    var declared = new HashMap<String, Map<String, String>>();
    for (JsonNode manifest : manifests()) {
      if (manifest.path("kind").asText().equals("KafkaTopic")) {
        var settings = new HashMap<String, String>();
        manifest
            .at("/spec/config")
            .forEachEntry((name, value) -> settings.put(name, value.asText()));
        declared.put(manifest.at("/metadata/name").asText(), settings);
      }
    }

    for (NewTopic topic : TopicSetup.topics(1, (short) 1)) {
      assertThat(declared).containsEntry(topic.name(), topic.configs());
    }
  }

  @Test
  void thePrometheusRulesAreMadeFromTheRuleFiles(@TempDir Path folder) {
    MonitoringFiles.writeAll(folder);
    Command wrap =
        Command.of(Checkout.path("k8s/monitoring/wrap-rules"), folder.resolve("prometheus"));

    assertThat(Checkout.path("k8s/monitoring/rules.yaml"))
        .as("run k8s/monitoring/wrap-rules")
        .hasContent(wrap.run().orThrow().out());
  }

  private static List<JsonNode> manifests() throws IOException {
    Command kustomize =
        Command.of(Release.condaTool("kubernetes", "kubectl"), "kustomize", Checkout.path("k8s"));
    return new YAMLMapper()
        .readerFor(JsonNode.class)
        .<JsonNode>readValues(kustomize.run().orThrow().out())
        .readAll();
  }

  private static List<String> words(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }

  private static String commandOf(List<String> arguments) {
    CommandLine.ParseResult parsed = Main.commandLine().parseArgs(arguments.toArray(String[]::new));
    return parsed.subcommand().commandSpec().name();
  }
}
