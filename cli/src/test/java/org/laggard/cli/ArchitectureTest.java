package org.laggard.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** Holds the shipped code to the table in docs/architecture.md. */
class ArchitectureTest {
  private static final Path ROOT = Path.of(System.getProperty("laggard.root"));

  /** Beyond itself and the schemas. */
  private static final Map<String, Set<String>> MAY_USE =
      Map.of(
          "schemas", Set.of(),
          "ingest-agent", Set.of("Kafka"),
          "analysis", Set.of(),
          "flink-jobs", Set.of("analysis", "Flink", "Kafka"),
          "report", Set.of(),
          "alerts", Set.of("report", "simpleclient"),
          "server", Set.of("alerts", "report", "Kafka", "Javalin", "Jdbi"),
          "explain", Set.of("analysis", "report"),
          "cli",
              Set.of(
                  "ingest-agent",
                  "analysis",
                  "flink-jobs",
                  "report",
                  "alerts",
                  "server",
                  "explain",
                  "Kafka"));

  private static final Map<String, String> LIBRARIES =
      Map.of(
          "org.apache.kafka.", "Kafka",
          "org.apache.flink.", "Flink",
          "io.prometheus.", "simpleclient",
          "io.javalin.", "Javalin",
          "org.eclipse.jetty.", "Javalin",
          "org.jdbi.", "Jdbi");

  private static final JavaClasses SHIPPED =
      new ClassFileImporter()
          .importPaths(
              MAY_USE.keySet().stream()
                  .map(module -> ROOT.resolve(module).resolve("target/classes"))
                  .toList());

  @Test
  void packagesHaveNoCycles() {
    slices().matching("org.laggard.(**)").should().beFreeOfCycles().check(SHIPPED);
  }

  @Test
  void aModuleUsesOnlyWhatTheTableAllows() {
    assertThat(SHIPPED.stream().map(ArchitectureTest::home)).containsAll(MAY_USE.keySet());
    var forbidden = new TreeSet<String>();
    for (JavaClass user : SHIPPED) {
      String module = home(user);
      for (var use : user.getDirectDependenciesFromSelf()) {
        String used = home(use.getTargetClass().getBaseComponentType());
        if (!List.of("", "schemas", module).contains(used) && !MAY_USE.get(module).contains(used)) {
          forbidden.add(user.getName() + " uses " + used);
        }
      }
    }
    assertThat(forbidden).isEmpty();
  }

  @Test
  void noDetectorKnowsAnother() {
    slices()
        .matching("org.laggard.analysis.detect.(*)")
        .should()
        .notDependOnEachOther()
        .ignoreDependency(
            DescribedPredicate.alwaysTrue(), JavaClass.Predicates.resideInAPackage("..detect.lost"))
        .check(SHIPPED);
  }

  @Test
  void theAnalysisReadsNoClockAndDoesNoInputOrOutput() {
    noClasses()
        .that()
        .resideInAPackage("org.laggard.analysis..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.nio.file..", "java.net..")
        .orShould()
        .dependOnClassesThat()
        .belongToAnyOf(Clock.class)
        .orShould()
        .callMethod(Instant.class, "now")
        .orShould()
        .callMethod(System.class, "currentTimeMillis")
        .orShould()
        .callMethod(System.class, "nanoTime")
        .check(SHIPPED);
  }

  /** The records of release 0.1.0's checkpoints share their names with what they became. */
  @Test
  void noTwoClassesHaveOneName() {
    Map<String, List<JavaClass>> byName =
        SHIPPED.stream()
            .filter(JavaClass::isTopLevelClass)
            .filter(
                type ->
                    !type.getName().endsWith("package-info")
                        && !type.getPackageName().endsWith("schemas.state"))
            .collect(groupingBy(JavaClass::getSimpleName));

    assertThat(byName.values().stream().filter(types -> types.size() > 1)).isEmpty();
  }

  /** The module or the restricted library that holds the class; empty for any other. */
  private static String home(JavaClass type) {
    if (SHIPPED.contain(type.getName())) {
      return ROOT.relativize(
              Path.of(SHIPPED.get(type.getName()).getSource().orElseThrow().getUri()))
          .getName(0)
          .toString();
    }
    return LIBRARIES.entrySet().stream()
        .filter(library -> type.getName().startsWith(library.getKey()))
        .map(Map.Entry::getValue)
        .findAny()
        .orElse("");
  }
}
