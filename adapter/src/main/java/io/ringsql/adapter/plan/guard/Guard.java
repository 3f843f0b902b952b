package io.ringsql.adapter.plan.guard;

import io.ringsql.adapter.analyze.warning.Warning;
import io.ringsql.adapter.analyze.warning.WarningLog;
import io.ringsql.adapter.plan.access.Access;
import io.ringsql.adapter.plan.access.AccessKind;
import io.ringsql.adapter.session.history.Verdict;
import io.ringsql.adapter.session.settings.ScanPolicy;
import io.ringsql.adapter.session.settings.Settings;
import io.ringsql.storage.Store;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.security.Rights;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Judges the accesses of one execution, and collects its warnings. */
public final class Guard {
  private static final Logger LOG = LoggerFactory.getLogger(Guard.class);

  private final Store store;
  private final Settings settings;
  private final boolean hinted;
  private final boolean changesRows;
  private final WarningLog warnings;
  private final List<Warning> flagged = new ArrayList<>(0);
  private final List<FullScan> refused = new ArrayList<>(0);

  /**
   * Guards one execution.
   *
   * @param hinted whether the statement has the {@code FULL_SCAN} hint
   * @param changesRows whether it is an UPDATE or DELETE, which only that hint lets scan
   */
  public Guard(
      Store store, Settings settings, boolean hinted, boolean changesRows, WarningLog warnings) {
    this.store = store;
    this.warnings = warnings;
    this.settings = settings;
    this.hinted = hinted && !settings.scansForbidden();
    this.changesRows = changesRows;
  }

  public Rights rights() {
    return settings.rights();
  }

  public Verdict verdictOn(Table table, Access access) {
    return access.kind() == AccessKind.FULL_SCAN ? verdictOnScan(table) : Verdict.PASSED;
  }

  public Verdict verdictOnScan(Table table) {
    if (hinted) {
      return Verdict.FLAGGED;
    } else if (changesRows) {
      return Verdict.REJECTED;
    } else if (settings.fullScan() == ScanPolicy.ALLOW
        || table.options().scannable()
        || settings.scanTables().allows(table.keyspace(), table.name())) {
      return Verdict.PASSED;
    }
    return settings.fullScan() == ScanPolicy.REJECT ? Verdict.REJECTED : Verdict.FLAGGED;
  }

  public Settings settings() {
    return settings;
  }

  /** Lets an access pass, or keeps it for {@link #rejectScans} or {@link #reportFlagged}. */
  public void check(Table table, Access access) {
    Verdict verdict = verdictOn(table, access);
    if (verdict == Verdict.PASSED) {
      return;
    }
    FullScan scan = new FullScan(table, access);
    if (verdict == Verdict.REJECTED) {
      refused.add(scan);
    } else {
      flagged.add(
          new Warning(
              SqlState.FULL_SCAN_FLAGGED,
              scan.isOpenTo(rights())
                  ? "Full scan of " + table.qualifiedName() + ": " + scan.reason(settings)
                  : "Full scan " + FullScan.BEHIND_VIEW));
    }
  }

  /**
   * Fails if any access was refused. It comes after all are checked, so that its advice covers all.
   */
  public void rejectScans() {
    if (!refused.isEmpty()) {
      throw SqlState.FULL_SCAN_REJECTED.error(
          "%s", new Rejection(store, settings, changesRows, refused).message());
    }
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
}
