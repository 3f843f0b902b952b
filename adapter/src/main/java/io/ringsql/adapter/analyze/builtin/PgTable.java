package io.ringsql.adapter.analyze.builtin;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.ringsql.adapter.analyze.pgcatalog.PgCatalog;
import io.ringsql.adapter.analyze.pgcatalog.PgObjects;
import io.ringsql.adapter.type.CatalogType;
import io.ringsql.adapter.type.ValueType;
import io.ringsql.adapter.type.value.Conversions;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ForeignType;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.type.SequenceType;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Declares a table of PostgreSQL's catalog in few words. A column is written as its name, then its
 * type as {@code pg_type} names it, and for a constant its value. The type is {@code text} if it is
 * left out, and the value is null.
 */
final class PgTable<T> {
  private static final Splitter COLUMNS = Splitter.on(',').trimResults();
  private static final Splitter WORDS =
      Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().limit(3);

  private final BuiltInTable.Builder<T> table;
  private final List<String> names = new ArrayList<>();
  private DataType lastType = ScalarType.TEXT;

  private PgTable(String keyspace, String name, int oid, Function<PgCatalog, Stream<T>> items) {
    this.table =
        BuiltInTable.<T>of(keyspace, name, snapshot -> items.apply(snapshot.catalog())).withId(oid);
  }

  /** Starts a table of {@code pg_catalog}. */
  static <T> PgTable<T> of(String name, int oid, Function<PgCatalog, Stream<T>> items) {
    return new PgTable<>(PgObjects.CATALOG_KEYSPACE, name, oid, items);
  }

  /** Starts a table of {@code information_schema}. */
  static <T> PgTable<T> standard(String name, int oid, Function<PgCatalog, Stream<T>> items) {
    return new PgTable<>(PgObjects.STANDARD_KEYSPACE, name, oid, items);
  }

  /** Returns a table that has no rows. */
  static BuiltInTable empty(String keyspace, String name, int oid, String columns) {
    return new PgTable<Object>(keyspace, name, oid, catalog -> Stream.empty())
        .constants(columns)
        .build();
  }

  PgTable<T> column(String column, Function<T, @Nullable Object> value) {
    return ofSession(column, (catalog, item) -> value.apply(item));
  }

  PgTable<T> ofSession(String column, BiFunction<PgCatalog, T, @Nullable Object> value) {
    List<String> words = WORDS.splitToList(column);
    lastType = typeOf(words);
    names.add(words.get(0));
    table.ofSnapshot(words.get(0), lastType, converting(lastType, value));
    return this;
  }

  /** See {@link BuiltInTable.Builder#ifFew}. */
  PgTable<T> ifFew(BiFunction<PgCatalog, T, @Nullable Object> value) {
    table.ifFew(converting(lastType, value));
    return this;
  }

  /** Adds columns that have one value in every row. Empty text is written {@code ''}. */
  PgTable<T> constants(String columns) {
    for (String column : COLUMNS.split(columns)) {
      List<String> words = WORDS.splitToList(column);
      DataType type = typeOf(words);
      Object value =
          words.size() < 3
              ? null
              : Conversions.toStored(
                  words.get(2).replace("''", ""), CatalogType.storable(type), ZoneOffset.UTC);
      names.add(words.get(0));
      table.column(words.get(0), type, item -> value);
    }
    return this;
  }

  /** The first column is the key. */
  BuiltInTable build() {
    return table.keyedBy(names.get(0));
  }

  /** The key is the columns whose conditions are tested first. None of them may be null. */
  BuiltInTable keyedBy(String first, String... others) {
    return table.keyedBy(first, others);
  }

  /** Lets a column's code give a number of any class. */
  private static <T> BiFunction<Snapshot, T, @Nullable Object> converting(
      DataType type, BiFunction<PgCatalog, T, @Nullable Object> value) {
    ValueType shown = ValueType.of(type);
    return (snapshot, item) -> convert(value.apply(snapshot.catalog(), item), shown);
  }

  private static @Nullable Object convert(@Nullable Object value, ValueType type) {
    ValueType element = type.element();
    if (value instanceof List<?> list && element != null) {
      return list.stream().map(each -> convert(each, element)).toList();
    }
    return value instanceof Number && !type.javaClass().isInstance(value)
        ? Conversions.toNumber(value, type.javaClass())
        : value;
  }

  private static DataType typeOf(List<String> words) {
    return words.size() < 2 ? ScalarType.TEXT : type(words.get(1));
  }

  private static DataType type(String name) {
    if (name.endsWith("[]")) {
      return new SequenceType.ListOf(type(name.substring(0, name.length() - 2)), true);
    }
    return switch (name) {
      case "text" -> ScalarType.TEXT;
      case "bool" -> ScalarType.BOOLEAN;
      case "int2" -> ScalarType.SMALLINT;
      case "int4" -> ScalarType.INT;
      case "int8" -> ScalarType.BIGINT;
      case "float4" -> ScalarType.FLOAT;
      case "bytea" -> ScalarType.BLOB;
      case "inet" -> ScalarType.INET;
      case "timestamptz" -> ScalarType.TIMESTAMP;
      case "interval" -> ForeignType.DURATION;
      default -> requireNonNull(CatalogType.named(name), name).dataType();
    };
  }
}
