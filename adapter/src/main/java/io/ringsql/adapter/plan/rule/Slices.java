package io.ringsql.adapter.plan.rule;

import io.ringsql.adapter.analyze.algebra.Origin;
import io.ringsql.adapter.analyze.algebra.TableRead;
import io.ringsql.adapter.plan.access.KeyListing;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import java.util.Set;

/** Tells where a join can narrow a read that names its partitions itself to slices of them. */
final class Slices {
  private Slices() {}

  /** Says whether {@code given} has the first clustering column that the read does not list. */
  static boolean narrow(TableRead read, Set<Origin> given) {
    Table table = read.table();
    Set<TableColumn> own = KeyListing.own(read);
    return table.partitionKey().stream()
            .allMatch(key -> own.contains(key) && !key.type().hashesApart())
        && table.clustering().stream()
            .dropWhile(own::contains)
            .limit(1)
            .anyMatch(next -> given.contains(new Origin(read, next)));
  }
}
