package org.laggard.server;

import io.javalin.http.BadRequestResponse;
import io.javalin.http.NotFoundResponse;
import io.javalin.http.ServiceUnavailableResponse;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.kafka.common.KafkaException;
import org.laggard.alerts.metrics.LabelText;
import org.laggard.report.api.NodeChange;
import org.laggard.report.api.Operations;
import org.laggard.report.api.Queries;
import org.laggard.schemas.NodeCleared;
import org.laggard.server.feed.KafkaConnection;
import org.laggard.server.ledger.Ledger;

/** Carries out what an operator says about hosts. */
final class NodeOperations implements Operations {
  private static final Pattern BETWEEN_NAMES = Pattern.compile("[\\s\\h,\uFEFF]+");
  private static final Pattern HOST_NAME = Pattern.compile("[\\w.-]{1,255}");

  private final Ledger ledger;
  private final Queries queries;
  private final KafkaConnection broker;
  private final String by;

  /** Each change is recorded as made {@code by} that person. */
  NodeOperations(Ledger ledger, Queries queries, KafkaConnection broker, String by) {
    this.by = by;
    this.ledger = ledger;
    this.queries = queries;
    this.broker = broker;
  }

  @Override
  public void clear(String host) {
    requireKnown(host);
    try {
      broker.send("/" + host, new NodeCleared(host));
    } catch (KafkaException e) {
      throw new ServiceUnavailableResponse(broker.explain(e));
    }
    ledger.write(batch -> batch.note(host, NodeChange.What.CLEARED, by));
  }

  /** Cleared first, or its bad_node finding would go on paging. */
  @Override
  public void retire(String host) {
    clear(host);
    ledger.write(batch -> batch.retire(host, by));
  }

  @Override
  public void setDrained(String names) {
    List<String> hosts = hostNames(names);
    ledger.write(batch -> batch.setDrained(hosts, by));
  }

  static List<String> hostNames(String text) {
    List<String> names = BETWEEN_NAMES.splitAsStream(text).filter(name -> !name.isEmpty()).toList();
    for (String name : names) {
      if (!HOST_NAME.matcher(name).matches()) {
        throw new BadRequestResponse(
            "'%s' is not a host's name; give UTF-8 text that spells each one out, as 'sinfo -h -N -o %%N' does."
                .formatted(LabelText.line(name, 40)));
      }
    }
    return names;
  }

  private void requireKnown(String host) {
    if (queries.node(host).isEmpty()
        && queries.openFindings().stream()
            .noneMatch(about -> about.finding().getHosts().contains(host))) {
      throw new NotFoundResponse("No host '" + host + "' has been heard.");
    }
  }
}
