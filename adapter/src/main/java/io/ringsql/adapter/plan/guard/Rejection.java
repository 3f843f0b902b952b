package io.ringsql.adapter.plan.guard;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import io.ringsql.adapter.plan.access.ScanCause;
import io.ringsql.adapter.session.settings.Names;
import io.ringsql.adapter.session.settings.Property;
import io.ringsql.adapter.session.settings.Settings;
import io.ringsql.storage.Store;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.read.TableSize;
import io.ringsql.storage.schema.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Words the error for a statement's refused scans. It offers only what would work: a remedy for
 * each scan, and the ways to allow them all that this statement and connection have.
 */
public record Rejection(Store store, Settings settings, boolean changesRows, List<FullScan> scans) {
  /** The sentence that offers the hint, for a caller whose users cannot write one. */
  public static final String HINT_ADVICE =
      " To scan anyway, add the hint /*+ FULL_SCAN */ after SELECT, UPDATE or DELETE.";

  private static final int MAX_SCANS_SHOWN = 5;

  String message() {
    if (!scans.stream().allMatch(scan -> scan.isOpenTo(settings.rights()))) {
      return "Full scan "
          + FullScan.BEHIND_VIEW
          + " rejected. To avoid that, name the partition key of its rows with = or IN."
          + (settings.scansForbidden() ? "" : HINT_ADVICE);
    }
    List<FullScan> causes = causes();
    ScanSizes sizes = new ScanSizes(store);
    StringBuilder text = new StringBuilder();
    for (FullScan scan : Iterables.limit(causes, MAX_SCANS_SHOWN)) {
      String form = text.isEmpty() ? "Full scan of %s rejected: %s." : " It also scans %s: %s.";
      text.append(form.formatted(scan.table().qualifiedName(), scan.reason(settings)));
      TableSize size = sizes.of(scan.table());
      text.append(ScanSizes.sentence(ScanSizes.readBy(scan.access(), size)));
      List<String> remedies = remedies(scan);
      if (ScanSizes.isSmall(size) && passesIfScannable(scan.table())) {
        remedies.add(
            run("ALTER TABLE %s WITH scannable = true".formatted(SqlNames.of(scan.table())), scan));
      }
      if (!remedies.isEmpty()) {
        text.append(" To avoid that, ").append(String.join(", or ", remedies)).append('.');
      }
    }
    if (causes.size() > MAX_SCANS_SHOWN) {
      text.append(" It has ").append(causes.size() - MAX_SCANS_SHOWN).append(" more scans.");
    }
    if (!changesRows && settings.pushdown()) {
      text.append(" EXPLAIN ADVICE before the query shows how to make it pass.");
    }
    if (!settings.scansForbidden()) {
      text.append(HINT_ADVICE);
    }
    return text.append(' ').append(properties()).toString();
  }

  /** Leaves out the lookups that are scans only because of other scans which are refused. */
  private List<FullScan> causes() {
    List<Table> passedOver =
        scans.stream()
            .filter(scan -> scan.cause().keysFrom().isEmpty())
            .map(FullScan::table)
            .toList();
    return scans.stream()
        .filter(
            scan ->
                scan.cause().keysFrom().isEmpty()
                    || !passedOver.containsAll(scan.cause().keysFrom()))
        .toList();
  }

  private List<String> remedies(FullScan scan) {
    List<String> remedies = new ArrayList<>();
    if (!settings.pushdown()) {
      return remedies;
    }
    ScanCause cause = scan.cause();
    if (scan.keyThatHashesApart() == null && !scan.table().hasHiddenKey()) {
      remedies.add(
          "name "
              + cause.missingKey().stream()
                  .map(key -> SqlNames.of(key.name()))
                  .collect(joining(" and "))
              + " with = or IN");
    }
    if (!cause.keysFrom().isEmpty()) {
      remedies.add(
          "choose rows of "
              + cause.keysFrom().stream().map(Table::qualifiedName).collect(joining(" and "))
              + " with a condition such as = or IN");
    }
    IndexRemedy.statement(store, scan.table(), cause)
        .map(statement -> run(statement, scan))
        .ifPresent(remedies::add);
    return remedies;
  }

  /** With other scans, the option could change the order of joins, and so which reads are scans. */
  private boolean passesIfScannable(Table table) {
    return !changesRows
        && table.kind() == Table.Kind.TABLE
        && settings.mayDeclareScannable()
        && scans.stream().allMatch(scan -> scan.table().equals(table));
  }

  private String run(String statement, FullScan scan) {
    if (!settings.rights().mayDefineIn(scan.table().keyspace())) {
      return "run " + statement + " as a user who may change the table";
    }
    return "run " + statement + (settings.readOnly() ? " on a connection that may write" : "");
  }

  private String properties() {
    if (changesRows) {
      return settings.scansForbidden()
          ? "This server enforces its guard, so no UPDATE or DELETE may scan"
          : "No property lets an UPDATE or DELETE scan";
    }
    List<String> offers = new ArrayList<>();
    offer(Property.FULL_SCAN, "warn", offers);
    offer(Property.SCAN_TABLES, withScannedTables(settings), offers);
    return offers.isEmpty()
        ? "This server enforces its guard. Its operator can allow the scan with scanTables="
            + withScannedTables(requireNonNull(settings.ceiling()))
        : "To allow it on a connection, set " + String.join(" or ", offers);
  }

  private void offer(Property property, String value, List<String> offers) {
    try {
      var unused = settings.with(property, value);
      offers.add(property.key() + "=" + value);
    } catch (RingSqlException aboveCeiling) {
      // The server would refuse it.
    }
  }

  /** Returns a value for {@code scanTables}, which must keep the tables that are listed now. */
  private String withScannedTables(Settings present) {
    Stream<String> added =
        scans.stream()
            .map(FullScan::table)
            .map(
                table ->
                    Names.quoteIfNeeded(table.keyspace())
                        + "."
                        + Names.quoteIfNeeded(table.name()));
    return Stream.concat(
            Stream.of(present.with(settings.rights()).shown(Property.SCAN_TABLES)), added)
        .filter(part -> !part.isEmpty())
        .distinct()
        .collect(joining(","));
  }
}
