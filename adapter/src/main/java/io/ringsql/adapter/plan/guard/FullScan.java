package io.ringsql.adapter.plan.guard;

import static java.util.stream.Collectors.joining;

import io.ringsql.adapter.plan.access.Access;
import io.ringsql.adapter.plan.access.ScanCause;
import io.ringsql.adapter.session.settings.Settings;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.security.Rights;
import org.jspecify.annotations.Nullable;

/** An access that goes through a whole table. */
record FullScan(Table table, Access access) {
  static final String BEHIND_VIEW = "through a view or a summary";

  /** Says whether a user may know of the tables that {@link #reason} tells of. */
  boolean isOpenTo(Rights rights) {
    return rights.mayInspect(table) && cause().keysFrom().stream().allMatch(rights::mayInspect);
  }

  ScanCause cause() {
    return access.cause();
  }

  /** Says why, as a part of a sentence. */
  String reason(Settings settings) {
    if (!settings.pushdown()) {
      return "pushdown is off";
    }
    if (!cause().keysFrom().isEmpty()) {
      return "it is looked up for every row of "
          + cause().keysFrom().stream().map(Table::qualifiedName).collect(joining(" and "));
    }
    if (table.hasHiddenKey()) {
      return "the table has no primary key, and no index serves the statement";
    }
    TableColumn unplaced = keyThatHashesApart();
    if (unplaced != null) {
      return "partition key column "
          + unplaced.name()
          + " cannot be looked up, since its equal values, such as 1.0 and 1.00, hash apart";
    }
    return "the statement gives no values for the partition key column"
        + (cause().missingKey().size() == 1 ? " " : "s ")
        + cause().missingKey().stream().map(TableColumn::name).collect(joining(", "));
  }

  @Nullable TableColumn keyThatHashesApart() {
    return cause().missingKey().stream()
        .filter(column -> column.type().hashesApart())
        .findFirst()
        .orElse(null);
  }
}
