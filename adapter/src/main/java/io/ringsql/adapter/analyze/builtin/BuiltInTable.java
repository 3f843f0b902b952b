package io.ringsql.adapter.analyze.builtin;

import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableBuilder;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ScalarType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table whose rows are worked out when it is read.
 *
 * @param definition of kind SYSTEM
 */
public record BuiltInTable(Table definition, Rows rows) {
  /** More rows than this get no value that takes a request to the store. */
  private static final int FEW_ROWS = 3;

  /** Works out a table's rows. */
  public interface Rows {
    /**
     * Gives the rows whose keys pass a test.
     *
     * @param wanted sees a row with only its key, so that no work is done for the others
     * @param used the places of the columns that need a value
     */
    Stream<@Nullable Object[]> read(
        Snapshot snapshot, Predicate<@Nullable Object[]> wanted, Set<Integer> used);
  }

  /** Starts a table that has a row for each of some items. */
  static <T> Builder<T> of(String keyspace, String name, Function<Snapshot, Stream<T>> items) {
    return new Builder<>(Table.builder(keyspace, name), items);
  }

  /** Declares each column together with its value. */
  static final class Builder<T> {
    private final TableBuilder table;
    private final Function<Snapshot, Stream<T>> items;
    private final List<BiFunction<Snapshot, T, @Nullable Object>> values = new ArrayList<>();
    private final Map<Integer, BiFunction<Snapshot, T, @Nullable Object>> ofFew = new HashMap<>();
    private long id;

    private Builder(TableBuilder table, Function<Snapshot, Stream<T>> items) {
      this.table = table;
      this.items = items;
    }

    Builder<T> withId(long given) {
      id = given;
      return this;
    }

    Builder<T> column(String name, DataType type, Function<T, @Nullable Object> value) {
      return ofSnapshot(name, type, (snapshot, item) -> value.apply(item));
    }

    Builder<T> ofSnapshot(
        String name, DataType type, BiFunction<Snapshot, T, @Nullable Object> value) {
      table.column(name, type);
      values.add(value);
      return this;
    }

    /** Gives the last column a costlier value, for a query whose key conditions leave few rows. */
    Builder<T> ifFew(BiFunction<Snapshot, T, @Nullable Object> value) {
      ofFew.put(values.size() - 1, value);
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
              id,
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
          (snapshot, wanted, used) -> read(snapshot, plain.primaryKey(), wanted, used));
    }

    private Stream<@Nullable Object[]> read(
        Snapshot snapshot,
        List<TableColumn> key,
        Predicate<@Nullable Object[]> wanted,
        Set<Integer> used) {
      List<Integer> keyPlaces = key.stream().map(TableColumn::id).toList();
      Stream<T> found =
          items.apply(snapshot).filter(item -> wanted.test(row(snapshot, item, keyPlaces, false)));
      if (Collections.disjoint(ofFew.keySet(), used)) {
        return found.map(item -> row(snapshot, item, used, false));
      }
      List<T> all = found.toList();
      return all.stream().map(item -> row(snapshot, item, used, all.size() <= FEW_ROWS));
    }

    private @Nullable Object[] row(
        Snapshot snapshot, T item, Collection<Integer> places, boolean few) {
      @Nullable Object[] row = new Object[values.size()];
      for (int place : places) {
        row[place] =
            (few ? ofFew.getOrDefault(place, values.get(place)) : values.get(place))
                .apply(snapshot, item);
      }
      return row;
    }
  }
}
