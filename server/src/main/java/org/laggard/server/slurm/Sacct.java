package org.laggard.server.slurm;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads jobs and their steps from Slurm's accounting. */
record Sacct(SlurmTools tools) {
  /** The account comes last, as it may be a user's own text. */
  private static final String FIELDS =
      "JobIDRaw,UID,State,Start,End,NNodes,AllocCPUS,TimelimitRaw,MaxRSSNode,Partition,Account";

  record Step(
      String id,
      String state,
      @Nullable Instant start,
      @Nullable Instant end,
      @Nullable String fullestNode) {}

  /** One try of a job: a requeued one has several. */
  record Attempt(
      long uid,
      Step whole,
      int nodes,
      int cpus,
      @Nullable Long limitMinutes,
      @Nullable String partition,
      @Nullable String account,
      List<Step> steps) {}

  /** By job id. */
  Map<String, List<Attempt>> read(Collection<String> jobIds) throws IOException {
    // No name can hold what was not known when it was given.
    String delimiter = "|" + UUID.randomUUID() + "|";
    String rows =
        tools.run(
            "sacct",
            "--jobs=" + String.join(",", jobIds),
            "--allusers",
            "--duplicates",
            "--noconvert",
            "--noheader",
            "--parsable2",
            "--delimiter=" + delimiter,
            "--format=" + FIELDS);
    Map<String, List<Attempt>> jobs = new HashMap<>();
    for (String line : rows.lines().toList()) {
      String[] fields = line.split(Pattern.quote(delimiter), -1);
      if (fields.length == FIELDS.split(",", -1).length) {
        add(
            fields,
            jobs.computeIfAbsent(fields[0].replaceFirst("\\..*", ""), id -> new ArrayList<>()));
      }
    }
    return jobs;
  }

  private static void add(String[] fields, List<Attempt> attempts) {
    // "CANCELLED by 1000".
    var step =
        new Step(
            fields[0].replaceFirst("^[^.]*\\.?", ""),
            fields[2].replaceFirst(" .*", ""),
            time(fields[3]),
            time(fields[4]),
            text(fields[8]));
    Long uid = number(fields[1]);
    if (step.id().isEmpty() && uid != null) {
      attempts.add(
          new Attempt(
              uid,
              step,
              count(fields[5]),
              count(fields[6]),
              number(fields[7]),
              text(fields[9]),
              text(fields[10]),
              new ArrayList<>()));
    } else if (!attempts.isEmpty()) {
      attempts.get(attempts.size() - 1).steps().add(step);
    }
  }

  private static @Nullable Instant time(String field) {
    Long seconds = number(field);
    return seconds == null ? null : Instant.ofEpochSecond(seconds);
  }

  private static int count(String field) {
    return field.matches("\\d{1,9}") ? Integer.parseInt(field) : 0;
  }

  /** Null for "Unknown", "UNLIMITED" and the like. */
  private static @Nullable Long number(String field) {
    return field.matches("\\d{1,15}") ? Long.valueOf(field) : null;
  }

  private static @Nullable String text(String field) {
    return field.isEmpty() ? null : field;
  }
}
