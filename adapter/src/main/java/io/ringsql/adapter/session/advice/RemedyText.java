package io.ringsql.adapter.session.advice;

import static java.util.stream.Collectors.joining;

import io.ringsql.adapter.plan.advice.SummaryDraft;
import io.ringsql.adapter.plan.guard.ScanSizes;
import io.ringsql.adapter.plan.guard.SqlNames;
import io.ringsql.adapter.session.settings.Settings;
import io.ringsql.storage.read.TableSize;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;

/** Words a remedy: its statement, and what it costs. */
final class RemedyText {
  private static final String REFRESH = "15 minutes";
  private static final String GRACE = "1 hour";

  private RemedyText() {}

  /** Returns the statement. A new summary gets the first name that {@code isFree} accepts. */
  static String statement(Remedy remedy, Predicate<String> isFree) {
    if (remedy instanceof Remedy.NewIndex index) {
      return index.statement();
    } else if (remedy instanceof Remedy.Drafted drafted) {
      SummaryDraft draft = drafted.draft();
      String key = draft.primaryKey().map(clause -> "\n" + clause).orElse("");
      return summary(remedy, draft.name(), key, draft.query(), isFree);
    } else if (remedy instanceof Remedy.StoredResult result) {
      Set<String> taken = new HashSet<>();
      String columns =
          result.query().labels().stream()
              .map(label -> SqlNames.of(SummaryDraft.unused(label, taken::add)))
              .collect(joining(", ", " (", ")"));
      String query = "/*+ FULL_SCAN */ " + result.query().text();
      return summary(remedy, remedy.table().name() + "_result", columns, query, isFree);
    }
    return "ALTER TABLE " + SqlNames.of(remedy.table()) + " WITH scannable = true";
  }

  private static String summary(
      Remedy remedy, String wantedName, String columns, String query, Predicate<String> isFree) {
    return "CREATE MATERIALIZED VIEW %s.%s%s\nREFRESH EVERY INTERVAL '%s' GRACE PERIOD INTERVAL '%s' AS\n%s"
        .formatted(
            SqlNames.of(remedy.table().keyspace()),
            SqlNames.of(SummaryDraft.unused(wantedName, isFree)),
            columns,
            REFRESH,
            GRACE,
            query);
  }

  static String cost(Remedy remedy, TableSize size, Settings settings) {
    String table = remedy.table().qualifiedName();
    String scan = ScanSizes.sentence(size);
    if (remedy instanceof Remedy.Scannable) {
      return "Answers stay exact. Any query may then scan %s, however large it grows.%s"
          .formatted(table, scan);
    } else if (remedy instanceof Remedy.NewIndex) {
      return "Answers stay exact. The index takes space, each write to %s also changes it, and a read through it may ask every node. Building it reads the table once.%s"
          .formatted(table, scan);
    }
    return "Answers can be %s old. After that the queries are rejected again, unless ringsql serve is running, which refreshes it every %s, or you run REFRESH MATERIALIZED VIEW. It serves only sessions in the time zone that it is created in. It holds %s, and each refresh reads %s.%s%s"
        .formatted(
            GRACE,
            REFRESH,
            contents(remedy),
            table,
            scan,
            settings.scansForbidden()
                ? " This server enforces its guard, so its operator must run this on a connection to the store."
                : "");
  }

  private static String contents(Remedy summary) {
    if (!(summary instanceof Remedy.Drafted drafted)) {
      return "this query's result, for exactly these values";
    }
    SummaryDraft draft = drafted.draft();
    if (draft.isCopy()) {
      return "a copy of the rows under another key";
    }
    String rows =
        draft.keys().isEmpty()
            ? "one row"
            : "a row for each " + String.join(" and ", draft.keys().keySet());
    return draft.conditions().isEmpty() ? rows : rows + ", only for queries that have its WHERE";
  }
}
