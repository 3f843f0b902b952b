package io.ringsql.server.ring;

import static java.util.stream.Collectors.joining;

import io.ringsql.adapter.session.Session;
import io.ringsql.adapter.type.value.Conversions;
import io.ringsql.storage.Admin;
import io.ringsql.storage.RingAdmin;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.tools.output.Heading;
import io.ringsql.tools.output.TableWriter;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prints what a store's {@link Admin} knows. */
public final class RingReport {
  private static final Duration MIN_SKEW_SHOWN = Duration.ofMillis(500);

  private final Admin admin;
  private final Duration timeout;
  private final ZoneId zone;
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
    this.zone = session.settings().timeZone();
    this.out = out;
  }

  public void printNodes() {
    List<Heading> headings = new ArrayList<>();
    Stream.of("node", "state").forEach(name -> headings.add(new Heading(name, Heading.Kind.TEXT)));
    Stream.of("capacity", "share")
        .forEach(name -> headings.add(new Heading(name, Heading.Kind.NUMBER)));
    if (admin instanceof RingAdmin) {
      Stream.of("data", "hints")
          .forEach(name -> headings.add(new Heading(name, Heading.Kind.NUMBER)));
      headings.add(new Heading("last repair", Heading.Kind.TEXT));
    }
    TableWriter table = new TableWriter(headings, out);
    List<Admin.NodeStatus> nodes = admin.nodes(timeout);
    for (Admin.NodeStatus node : nodes) {
      List<@Nullable String> cells = new ArrayList<>();
      Collections.addAll(
          cells,
          node.address(),
          state(node),
          Integer.toString(node.capacity()),
          String.format(Locale.ROOT, "%.1f%%", 100 * node.tokenShare()));
      if (admin instanceof RingAdmin) {
        cells.addAll(health(node.health()));
      }
      table.write(cells);
    }
    table.finish();
    faults(nodes).forEach(out::println);
  }

  /** Returns a line for each node whose disk has a fault. */
  public static List<String> faults(List<Admin.NodeStatus> nodes) {
    List<String> lines = new ArrayList<>();
    for (Admin.NodeStatus node : nodes) {
      Admin.Health health = node.health();
      if (health != null && health.fault() != null) {
        lines.add(node.address() + ": " + health.fault().message());
      }
    }
    return lines;
  }

  private static String state(Admin.NodeStatus node) {
    Admin.Health health = node.health();
    Admin.Fault fault = health == null ? null : health.fault();
    return (fault != null ? name(fault) : node.up() ? "up" : "down")
        + (node.state() == Admin.State.NORMAL
            ? ""
            : ", " + node.state().name().toLowerCase(Locale.ROOT))
        + (health == null || health.percentMoved() == null
            ? ""
            : ", moved " + health.percentMoved() + "%")
        + (health == null ? "" : skew(health.clockSkew()));
  }

  private static String name(Admin.Fault fault) {
    return switch (fault.state()) {
      case DISK_FULL -> "disk full";
      case CORRUPT_DATA -> "damaged";
      default -> "disk failing";
    };
  }

  private static String skew(Duration skew) {
    return skew.abs().compareTo(MIN_SKEW_SHOWN) < 0
        ? ""
        : String.format(
            Locale.ROOT,
            ", clock %,.1f s %s",
            (double) skew.abs().toMillis() / 1000,
            skew.isNegative() ? "behind" : "ahead");
  }

  private static List<String> health(Admin.@Nullable Health health) {
    if (health == null) {
      return List.of("", "", "");
    }
    Instant repaired = health.lastRepair();
    return List.of(
        String.format(Locale.ROOT, "%,.1f MB", (double) health.dataBytes() / 1e6),
        String.format(Locale.ROOT, "%,d", health.pendingHints()),
        repaired == null ? "never" : Instant.ofEpochSecond(repaired.getEpochSecond()).toString());
  }

  /** Prints a partition's token and nodes, given the text of each value in its key. */
  public void printLocation(Table table, List<String> key) {
    long token = partitionKey(table, key).token();
    out.println("token     " + token);
    out.println("replicas  " + String.join(", ", admin.replicas(table.keyspace(), token)));
  }

  private PartitionKey partitionKey(Table table, List<String> texts) {
    List<TableColumn> columns = table.partitionKey();
    if (texts.size() != columns.size()) {
      throw SqlState.INVALID_ARGUMENT.error(
          "The partition key of %s is (%s): give one value for each column, not %d",
          table.qualifiedName(),
          columns.stream().map(TableColumn::name).collect(joining(", ")),
          texts.size());
    }
    List<Object> values = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      values.add(Conversions.toStored(texts.get(i), columns.get(i).type(), zone));
    }
    PartitionKey key = PartitionKey.of(table, values);
    if (key.isEmpty()) {
      throw SqlState.MISSING_KEY.error("A partition key cannot be empty");
    }
    return key;
  }
}
