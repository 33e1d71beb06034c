package org.laggard.alerts.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.laggard.schemas.Resources;

class DashboardsTest {
  private static final String ALL = "org.laggard.alerts.monitoring.MonitoringFiles#DASHBOARDS";
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{?([a-z]\\w*)");

  @ParameterizedTest
  @FieldSource(ALL)
  void panelsAreDistinctAndUseOnlyVariablesThatExist(String name) throws IOException {
    JsonNode dashboard = read(name);
    List<String> variables = dashboard.at("/templating/list").findValuesAsText("name");

    assertThat(dashboard.get("panels"))
        .extracting(panel -> panel.get("id"))
        .doesNotHaveDuplicates();
    assertThat(VARIABLE.matcher(dashboard.toString()).results().map(match -> match.group(1)))
        .isNotEmpty()
        .isSubsetOf(variables);
  }

  /** Runs when -Dgrafana.schema names dashboard.jsonschema.json of Grafana's foundation SDK. */
  @TestFactory
  Stream<DynamicTest> areValidAgainstGrafanasSchema() {
    return Stream.ofNullable(System.getProperty("grafana.schema"))
        .flatMap(
            file ->
                MonitoringFiles.DASHBOARDS.stream()
                    .map(name -> DynamicTest.dynamicTest(name, () -> validate(name, file))));
  }

  private static void validate(String name, String file) throws IOException {
    JsonSchema schema =
        JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V7)
            .getSchema(Files.readString(Path.of(file)));
    JsonNode dashboard = read(name);

    assertThat(schema.validate(dashboard)).isEmpty();
    ((ObjectNode) dashboard.at("/panels/0")).put("tilte", "misspelt");
    assertThat(schema.validate(dashboard)).isNotEmpty();
  }

  private static JsonNode read(String name) throws IOException {
    return new ObjectMapper().readTree(Resources.text("alerts/monitoring/" + name));
  }
}
