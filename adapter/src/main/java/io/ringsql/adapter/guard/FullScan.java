package io.ringsql.adapter.guard;

import static java.util.stream.Collectors.joining;

import io.ringsql.adapter.access.ScanCause;
import io.ringsql.adapter.settings.Settings;
import io.ringsql.storage.schema.Column;
import io.ringsql.storage.schema.Table;
import org.jspecify.annotations.Nullable;

/** An access that reads a whole table. */
record FullScan(Table table, ScanCause cause) {
  /** Says why, as a part of a sentence. */
  String reason(Settings settings) {
    if (!settings.pushdown()) {
      return "pushdown is off";
    }
    if (!cause.keysFrom().isEmpty()) {
      return "it is looked up for every row of "
          + cause.keysFrom().stream().map(Table::qualifiedName).collect(joining(" and "));
    }
    Column unplaced = keyThatHashesApart();
    if (unplaced != null) {
      return "partition key column "
          + unplaced.name()
          + " cannot be looked up, since its equal values, such as 1.0 and 1.00, hash apart";
    }
    return "the statement gives no values for the partition key column"
        + (cause.missingKey().size() == 1 ? " " : "s ")
        + cause.missingKey().stream().map(Column::name).collect(joining(", "));
  }

  @Nullable Column keyThatHashesApart() {
    return cause.missingKey().stream()
        .filter(column -> column.type().hashesApart())
        .findFirst()
        .orElse(null);
  }
}
