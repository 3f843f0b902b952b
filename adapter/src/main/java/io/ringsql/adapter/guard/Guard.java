package io.ringsql.adapter.guard;

import static java.util.stream.Collectors.joining;

import io.ringsql.adapter.access.Access;
import io.ringsql.adapter.access.AccessKind;
import io.ringsql.adapter.result.Warning;
import io.ringsql.adapter.result.WarningLog;
import io.ringsql.adapter.settings.ScanPolicy;
import io.ringsql.adapter.settings.Settings;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Column;
import io.ringsql.storage.schema.Table;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Judges the accesses of one execution, and collects its warnings. */
public final class Guard {
  private static final Logger LOG = LoggerFactory.getLogger(Guard.class);

  private final Settings settings;
  private final boolean hinted;
  private final boolean changesRows;
  private final WarningLog warnings;
  private final List<Warning> flagged = new ArrayList<>(0);

  /**
   * Guards one execution.
   *
   * @param hinted whether the statement has the {@code FULL_SCAN} hint
   * @param changesRows whether it is an UPDATE or DELETE, which only that hint lets scan
   */
  public Guard(Settings settings, boolean hinted, boolean changesRows, WarningLog warnings) {
    this.warnings = warnings;
    this.settings = settings;
    this.hinted = hinted && !settings.scansForbidden();
    this.changesRows = changesRows;
  }

  /** Lets an access pass, perhaps with a warning, or throws. */
  public void check(Table table, Access access) {
    if (access.kind() != AccessKind.FULL_SCAN) {
      return;
    }
    boolean allowed =
        !changesRows
            && (settings.fullScan() == ScanPolicy.ALLOW
                || settings.scanTables().allows(table.keyspace(), table.name()));
    if (allowed && !hinted) {
      return;
    }
    if (!hinted && (changesRows || settings.fullScan() == ScanPolicy.REJECT)) {
      throw SqlState.FULL_SCAN_REJECTED.error(
          "Full scan of %s rejected: %s. %s", table.qualifiedName(), cause(access), waysOut(table));
    }
    flagged.add(
        new Warning(
            SqlState.FULL_SCAN_FLAGGED,
            "Full scan of " + table.qualifiedName() + ": " + cause(access)));
  }

  /** Warns of and logs the flagged scans, once the whole statement has passed. */
  public void reportFlagged() {
    for (Warning warning : flagged) {
      if (warnings.add(warning)) {
        // A quoted name can hold a line break, which would forge a log line.
        LOG.warn("{}", warning.message().replaceAll("\\p{Cntrl}", " "));
      }
    }
    flagged.clear();
  }

  private String cause(Access access) {
    if (!settings.pushdown()) {
      return "pushdown is off";
    }
    for (Column column : access.missingKey()) {
      if (column.type().hashesApart()) {
        return "partition key column "
            + column.name()
            + " cannot be looked up, since its equal values, such as 1.0 and 1.00, hash apart";
      }
    }
    String columns = access.missingKey().stream().map(Column::name).collect(joining(", "));
    return "the statement gives no values for the partition key column"
        + (access.missingKey().size() == 1 ? " " : "s ")
        + columns;
  }

  private String waysOut(Table table) {
    if (settings.scansForbidden()) {
      return "Name the key with = or IN, or CREATE INDEX on the column that you filter by."
          + " This server enforces its guard, so neither the FULL_SCAN hint nor fullScan allows a scan."
          + " Its operator can list the table in scanTables";
    }
    if (changesRows) {
      return "Name the key with = or IN, or allow this one statement with the hint"
          + " /*+ FULL_SCAN */. No setting lets an UPDATE or DELETE scan";
    }
    return "Name the key with = or IN, or CREATE INDEX on the column that you filter by."
        + " To scan anyway, write SELECT /*+ FULL_SCAN */, or connect with fullScan=warn or"
        + " scanTables="
        + table.qualifiedName();
  }
}
