package org.laggard.cli.report;

import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that {@code jobs} and {@code capacity} share. */
final class RunFilters {
  @Option(names = "--user", paramLabel = "NAME", description = "Only this user's jobs.")
  @Nullable String user;

  @Option(names = "--account", paramLabel = "NAME", description = "Only this account's jobs.")
  @Nullable String account;

  @Option(names = "--partition", paramLabel = "NAME", description = "Only jobs in this partition.")
  @Nullable String partition;

  @Option(names = "--application", paramLabel = "NAME", description = "Only jobs of this program.")
  @Nullable String application;

  boolean anyGiven() {
    return Stream.of(user, account, partition, application).anyMatch(Objects::nonNull);
  }
}
