package io.ringsql.storage.cassandra.cql;

import com.datastax.oss.driver.api.core.data.ByteUtils;
import io.ringsql.storage.key.Bound;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.Bytes;
import io.ringsql.storage.type.DataType;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.type.SequenceType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * As much of a partition as one WHERE clause can name: leading clustering columns that equal
 * constants, then a list or a range of the next column's values. CQL's tuple bounds are not used,
 * since they compare values, and slices follow each column's direction.
 */
public final class Restriction {
  /** Keeps a list within what a coordinator answers promptly. */
  private static final int MAX_LISTED = 100;

  private static final DataType LIST = new SequenceType.ListOf(ScalarType.BLOB, true);
  private static final KeyConstants.Range ANY_VALUE = new KeyConstants.Range(null, null);

  /** A whole partition. It alone takes in one that has only static cells. */
  public static final Restriction NONE = new Restriction(List.of(), List.of(), ANY_VALUE);

  private final List<ByteBuffer> prefix;
  private final List<ByteBuffer> listed;
  private final KeyConstants.Range range;

  private Restriction(List<ByteBuffer> prefix, List<ByteBuffer> listed, KeyConstants.Range range) {
    this.prefix = prefix;
    this.listed = listed;
    this.range = range;
  }

  /** Returns restrictions that hold exactly the rows of {@code slices}, in stored order. */
  public static List<Restriction> covering(Table table, List<Slice> slices) {
    List<Restriction> found = new ArrayList<>(slices.size());
    for (Slice slice : slices) {
      cover(table.clustering(), slice.start(), slice.end(), found);
    }
    return found;
  }

  /** Returns the rows that start with {@code prefix} and go on with a value of no bytes. */
  public static Restriction emptyAfter(List<ByteBuffer> prefix) {
    return new Restriction(prefix, List.of(ByteBuffer.allocate(0)), ANY_VALUE);
  }

  /** Returns how many of the leading clustering columns this restricts. */
  public int width() {
    return isNone() ? 0 : prefix.size() + 1;
  }

  /** Returns the value of each restricted column, or null if one of them can have several. */
  public @Nullable List<ByteBuffer> onlyPrefix() {
    if (!isNone() && listed.size() != 1) {
      return null;
    }
    List<ByteBuffer> values = new ArrayList<>(prefix);
    values.addAll(listed);
    return values;
  }

  public boolean isNone() {
    return prefix.isEmpty() && listed.isEmpty() && range.equals(ANY_VALUE);
  }

  public boolean namesOneRow(Table table) {
    return table.clustering().isEmpty()
        || (listed.size() == 1 && prefix.size() + 1 == table.clustering().size());
  }

  /** Returns the clustering column of which this is a range, or null if it lists values. */
  public @Nullable TableColumn rangedColumn(Table table) {
    return listed.isEmpty() && !table.clustering().isEmpty()
        ? table.clustering().get(prefix.size())
        : null;
  }

  /** Returns the value at which the range ends when it is read in this direction, if any. */
  public @Nullable ByteBuffer end(boolean rising) {
    KeyConstants.End end = rising ? range.high() : range.low();
    return end == null ? null : end.value();
  }

  /** Returns the part of the range that starts with a value in it. */
  public Restriction from(ByteBuffer value, boolean rising) {
    KeyConstants.End start = new KeyConstants.End(value, true);
    return rising ? over(start, range.high()) : over(range.low(), start);
  }

  /** Returns the part of the range that comes before a value in it. */
  public Restriction until(ByteBuffer value, boolean rising) {
    KeyConstants.End end = new KeyConstants.End(value, false);
    return rising ? over(range.low(), end) : over(end, range.high());
  }

  private Restriction over(KeyConstants.@Nullable End low, KeyConstants.@Nullable End high) {
    return new Restriction(prefix, listed, new KeyConstants.Range(low, high));
  }

  private static void cover(
      List<TableColumn> columns, Bound start, Bound end, List<Restriction> found) {
    if (Bound.order(columns).compare(start, end) >= 0) {
      return;
    }
    List<Object> first = start.prefix();
    List<Object> last = end.prefix();
    int shared = 0;
    while (shared < Math.min(first.size(), last.size())
        && columns.get(shared).compareStored(first.get(shared), last.get(shared)) == 0) {
      shared++;
    }
    // A bound that goes deeper than the first differing column gets a part of its own.
    if (first.size() > shared + 1) {
      Bound cut = Bound.after(first.subList(0, shared + 1));
      cover(columns, start, cut, found);
      cover(columns, cut, end, found);
    } else if (last.size() > shared + 1) {
      Bound cut = Bound.before(last.subList(0, shared + 1));
      cover(columns, start, cut, found);
      cover(columns, cut, end, found);
    } else if (first.size() == shared && last.size() == shared) {
      KeyConstants.equalTo(columns, first).forEach(key -> addEqual(key, found));
    } else {
      KeyConstants.Range range = range(columns.get(shared), shared, start, end);
      if (range != null) {
        for (List<ByteBuffer> key : KeyConstants.equalTo(columns, first.subList(0, shared))) {
          found.add(new Restriction(key, List.of(), range));
        }
      }
    }
  }

  private static KeyConstants.@Nullable Range range(
      TableColumn column, int position, Bound start, Bound end) {
    Object first = start.prefix().size() > position ? start.prefix().get(position) : null;
    Object last = end.prefix().size() > position ? end.prefix().get(position) : null;
    return column.descending()
        ? KeyConstants.between(column, last, end.after(), first, !start.after())
        : KeyConstants.between(column, first, !start.after(), last, end.after());
  }

  /** Keys that follow each other and differ only in their last value share a list. */
  private static void addEqual(List<ByteBuffer> key, List<Restriction> found) {
    if (key.isEmpty()) {
      found.add(NONE);
      return;
    }
    List<ByteBuffer> prefix = key.subList(0, key.size() - 1);
    if (found.isEmpty() || !found.get(found.size() - 1).hasRoomAfter(prefix)) {
      found.add(new Restriction(prefix, new ArrayList<>(1), ANY_VALUE));
    }
    found.get(found.size() - 1).listed.add(key.get(key.size() - 1));
  }

  private boolean hasRoomAfter(List<ByteBuffer> otherPrefix) {
    return !listed.isEmpty() && listed.size() < MAX_LISTED && prefix.equals(otherPrefix);
  }

  void addTo(CqlBuilder cql, Table table) {
    if (isNone()) {
      return;
    }
    cql.whereEqual(table.clustering(), prefix);
    TableColumn next = table.clustering().get(prefix.size());
    if (listed.size() == 1) {
      cql.whereEqual(List.of(next), listed);
    } else if (!listed.isEmpty()) {
      List<Bytes> values =
          listed.stream().map(value -> Bytes.copyOf(ByteUtils.getArray(value))).toList();
      cql.where().name(next).add(" IN ").marker(CqlValues.encode(LIST, values));
    }
    addEnd(cql, next, " >", range.low());
    addEnd(cql, next, " <", range.high());
  }

  static void addEnd(
      CqlBuilder cql, TableColumn column, String relation, KeyConstants.@Nullable End end) {
    if (end != null) {
      cql.where().name(column).add(relation).add(end.inclusive() ? "= " : " ");
      cql.value(column.type(), end.value());
    }
  }
}
