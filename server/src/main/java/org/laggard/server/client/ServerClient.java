package org.laggard.server.client;

import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.laggard.report.api.Capacity;
import org.laggard.report.api.CapacityQuery;
import org.laggard.report.api.Cluster;
import org.laggard.report.api.HeatMap;
import org.laggard.report.api.Job;
import org.laggard.report.api.JobFilter;
import org.laggard.report.api.JobFinding;
import org.laggard.report.api.JobSummary;
import org.laggard.report.api.Json;
import org.laggard.report.api.Node;
import org.laggard.report.api.NodeChange;
import org.laggard.report.api.NodeHistory;
import org.laggard.report.api.Operations;
import org.laggard.report.api.Queries;
import org.laggard.report.api.Site;
import org.laggard.report.content.Links;
import org.laggard.schemas.UserError;
import org.laggard.schemas.net.Transport;

/** A server reached over HTTP. Every failure is a {@link UserError}. */
public final class ServerClient implements Queries, Operations {

  private record Failure(@Nullable String error) {}

  private final Transport transport;

  public ServerClient(URI url, @Nullable String token) {
    this(new Transport(url, token, null));
  }

  private ServerClient(Transport transport) {
    this.transport = transport;
  }

  public static ServerClient fromEnvironment() {
    return from(System.getenv());
  }

  public static ServerClient from(Map<String, String> environment) {
    return new ServerClient(Transport.from(environment));
  }

  /** With no slash at its end. */
  public URI url() {
    return transport.url();
  }

  public Site site() {
    return get("site", Site.class);
  }

  @Override
  public Cluster cluster() {
    return get("cluster", Cluster.class);
  }

  @Override
  public List<JobSummary> jobs(JobFilter filter) {
    return List.of(get(Links.withQuery("jobs", Json.parameters(filter)), JobSummary[].class));
  }

  @Override
  public int countJobs(JobFilter filter) {
    return get(Links.withQuery("job-count", Json.parameters(filter)), int.class);
  }

  @Override
  public Optional<Job> job(String reference, int firstRank) {
    return find(reference, "jobs/%s?firstRank=" + firstRank, Job.class);
  }

  @Override
  public Optional<HeatMap> heatMap(String reference, int firstRank, int lastRank, int maxRows) {
    return find(
        reference,
        "jobs/%s/heatmap?firstRank=" + firstRank + "&lastRank=" + lastRank + "&rows=" + maxRows,
        HeatMap.class);
  }

  @Override
  public Optional<JobSummary> lastComparable(String reference) {
    return find(reference, "jobs/%s/comparable", JobSummary.class);
  }

  @Override
  public List<JobFinding> openFindings() {
    return List.of(get("findings", JobFinding[].class));
  }

  @Override
  public List<Node> nodes() {
    return List.of(get("nodes", Node[].class));
  }

  @Override
  public Optional<NodeHistory> node(String host) {
    return find(host, "nodes/%s", NodeHistory.class);
  }

  @Override
  public List<NodeChange> nodeChanges(String host) {
    return find(host, "nodes/%s/changes", NodeChange[].class).map(List::of).orElse(List.of());
  }

  @Override
  public Capacity capacity(CapacityQuery query) {
    return get(Links.withQuery("capacity", Json.parameters(query)), Capacity.class);
  }

  @Override
  public void clear(String host) {
    succeed(transport.send("POST", "nodes/" + Links.encode(host) + "/clear", ""));
  }

  @Override
  public void retire(String host) {
    succeed(transport.send("POST", "nodes/" + Links.encode(host) + "/retire", ""));
  }

  @Override
  public void setDrained(String names) {
    succeed(transport.send("PUT", "drained", names));
  }

  private <T> T get(String path, Class<T> type) {
    return parse(succeed(transport.send("GET", path, null)), type);
  }

  private <T> Optional<T> find(String name, String pathPattern, Class<T> type) {
    if (name.isEmpty()) {
      return Optional.empty();
    }
    Transport.Answer answer =
        transport.send("GET", pathPattern.replace("%s", Links.encode(name)), null);
    if (answer.status() == 404) {
      sentence(answer); // Fails unless it is laggard that says so.
      return Optional.empty();
    }
    return Optional.of(parse(succeed(answer), type));
  }

  private Transport.Answer succeed(Transport.Answer answer) {
    if (answer.status() == 200) {
      return answer;
    }
    throw answer.status() == 400
        ? UserError.usage(sentence(answer))
        : UserError.failed(sentence(answer));
  }

  private String sentence(Transport.Answer answer) {
    String error = parse(answer, Failure.class).error();
    if (error == null) {
      throw notLaggard(answer);
    }
    return error;
  }

  private <T> T parse(Transport.Answer answer, Class<T> type) {
    try {
      return Json.read(answer.body(), type);
    } catch (IOException | IllegalArgumentException e) {
      throw notLaggard(answer);
    }
  }

  private UserError notLaggard(Transport.Answer answer) {
    return UserError.failed(
        "What answers at %s (with status %d) is not a laggard server; check LAGGARD_URL."
            .formatted(url(), answer.status()));
  }
}
