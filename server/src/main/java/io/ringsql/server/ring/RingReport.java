package io.ringsql.server.ring;

import static java.util.stream.Collectors.joining;

import io.ringsql.adapter.session.Session;
import io.ringsql.adapter.value.Conversions;
import io.ringsql.server.output.Heading;
import io.ringsql.server.output.TableWriter;
import io.ringsql.storage.Admin;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.schema.Column;
import io.ringsql.storage.schema.Table;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Prints what a store's {@link Admin} knows. */
public final class RingReport {
  private final Admin admin;
  private final Duration timeout;
  private final PrintWriter out;

  public RingReport(Session session, PrintWriter out) {
    this.admin =
        session
            .admin()
            .orElseThrow(
                () ->
                    SqlState.UNSUPPORTED.error(
                        "This store has no nodes: give the URL of a ring or of Cassandra"));
    this.timeout = session.settings().timeout();
    this.out = out;
  }

  public void printNodes() {
    TableWriter table =
        new TableWriter(
            List.of(
                new Heading("node", Heading.Kind.TEXT),
                new Heading("state", Heading.Kind.TEXT),
                new Heading("capacity", Heading.Kind.NUMBER),
                new Heading("share", Heading.Kind.NUMBER)),
            out);
    for (Admin.NodeStatus node : admin.nodes(timeout)) {
      table.write(
          List.of(
              node.address(),
              node.up() ? "up" : "down",
              Integer.toString(node.capacity()),
              String.format(Locale.ROOT, "%.1f%%", 100 * node.tokenShare())));
    }
    table.finish();
  }

  /** Prints a partition's token and nodes, given the text of each value in its key. */
  public void printLocation(Table table, List<String> key) {
    long token = partitionKey(table, key).token();
    out.println("token     " + token);
    out.println("replicas  " + String.join(", ", admin.replicas(table.keyspace(), token)));
  }

  private static PartitionKey partitionKey(Table table, List<String> texts) {
    List<Column> columns = table.partitionKey();
    if (texts.size() != columns.size()) {
      throw SqlState.INVALID_ARGUMENT.error(
          "The partition key of %s is (%s): give one value for each column, not %d",
          table.qualifiedName(),
          columns.stream().map(Column::name).collect(joining(", ")),
          texts.size());
    }
    List<Object> values = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      values.add(Conversions.toStored(texts.get(i), columns.get(i).type()));
    }
    PartitionKey key = PartitionKey.of(table, values);
    if (key.isEmpty()) {
      throw SqlState.MISSING_KEY.error("A partition key cannot be empty");
    }
    return key;
  }
}
