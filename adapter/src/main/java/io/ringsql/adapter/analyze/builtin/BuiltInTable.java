package io.ringsql.adapter.analyze.builtin;

import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableBuilder;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table whose rows are worked out when it is read.
 *
 * @param definition of kind SYSTEM
 * @param rows gives the rows whose keys pass a test. That sees a row with only its key, so that no
 *     work is done for the others
 */
public record BuiltInTable(
    Table definition,
    BiFunction<Snapshot, Predicate<@Nullable Object[]>, Stream<@Nullable Object[]>> rows) {
  /** Starts a table that has a row for each of some items. */
  static <T> Builder<T> of(String keyspace, String name, Function<Snapshot, Stream<T>> items) {
    return new Builder<>(Table.builder(keyspace, name), items);
  }

  /** Declares each column together with its value. */
  static final class Builder<T> {
    private final TableBuilder table;
    private final Function<Snapshot, Stream<T>> items;
    private final List<Function<T, @Nullable Object>> values = new ArrayList<>();

    private Builder(TableBuilder table, Function<Snapshot, Stream<T>> items) {
      this.table = table;
      this.items = items;
    }

    Builder<T> column(String name, ScalarType type, Function<T, @Nullable Object> value) {
      table.column(name, type);
      values.add(value);
      return this;
    }

    Builder<T> text(String name, Function<T, @Nullable Object> value) {
      return column(name, ScalarType.TEXT, value);
    }

    Builder<T> integer(String name, Function<T, @Nullable Object> value) {
      return column(name, ScalarType.INT, value);
    }

    /** Adds text columns that have one value in every row. */
    Builder<T> always(@Nullable String value, String... names) {
      for (String name : names) {
        text(name, item -> value);
      }
      return this;
    }

    BuiltInTable keyedBy(String first, String... others) {
      Table plain = table.partitionKey(first).clustering(others).build();
      return new BuiltInTable(
          new Table(
              plain.id(),
              plain.keyspace(),
              plain.name(),
              plain.columns(),
              plain.partitionKey(),
              plain.clustering(),
              plain.nextColumnId(),
              plain.defaultTtl(),
              Table.Kind.SYSTEM,
              plain.nullableKeys(),
              plain.options(),
              null),
          (snapshot, wanted) ->
              items
                  .apply(snapshot)
                  .filter(item -> wanted.test(row(item, plain.primaryKey())))
                  .map(item -> row(item, plain.columns())));
    }

    private @Nullable Object[] row(T item, List<TableColumn> columns) {
      @Nullable Object[] row = new Object[values.size()];
      for (TableColumn column : columns) {
        row[column.id()] = values.get(column.id()).apply(item);
      }
      return row;
    }
  }
}
