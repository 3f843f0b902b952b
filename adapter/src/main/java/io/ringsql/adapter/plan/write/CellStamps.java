package io.ringsql.adapter.plan.write;

import static org.apache.calcite.sql.parser.SqlParserPos.ZERO;

import io.ringsql.adapter.analyze.algebra.CellFunction;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * The fields, after the primary key, in which the query of an UPDATE or DELETE gives the row's
 * latest write time, then each cell's, and perhaps its expiry. A key column stands for the row's
 * marker.
 */
public final class CellStamps {
  /** The write time of a cell that has no value. */
  public static final long NONE = Long.MIN_VALUE;

  /** The expiry of a cell that has a value for ever. */
  public static final long ENDLESS = 0;

  /** The marker, then the row's own cells, then the static cells. */
  private final List<TableColumn> columns = new ArrayList<>();

  private final Map<TableColumn, Integer> cells = new HashMap<>();
  private final int firstStatic;
  private final int rowField;
  private final int firstField;
  private final boolean withExpiry;

  CellStamps(Table table, boolean withExpiry) {
    List<TableColumn> stamped =
        table.columns().stream().filter(c -> !c.isKey() && !c.isCounter()).toList();
    columns.add(table.primaryKey().get(0));
    stamped.stream().filter(column -> !column.isStatic()).forEach(columns::add);
    this.firstStatic = columns.size();
    stamped.stream().filter(TableColumn::isStatic).forEach(columns::add);
    columns.forEach(column -> cells.put(column, cells.size()));
    this.rowField = table.primaryKey().size();
    this.firstField = rowField + 1;
    this.withExpiry = withExpiry;
  }

  /** Returns the fields. Unless {@code ofStatics}, those of static cells are NULL. */
  List<SqlNode> fields(boolean ofStatics, Function<TableColumn, SqlNode> naming) {
    List<SqlNode> fields = new ArrayList<>();
    fields.add(CellFunction.ROW_WRITETIME.createCall(ZERO, naming.apply(columns.get(0))));
    for (CellFunction function : functions()) {
      for (TableColumn column : columns) {
        fields.add(
            ofStatics || !column.isStatic()
                ? function.createCall(ZERO, naming.apply(column))
                : SqlLiteral.createNull(ZERO));
      }
    }
    return fields;
  }

  /** Returns the same fields, for a read that is no query. */
  public List<Selector> selectors() {
    List<Selector> selectors = new ArrayList<>();
    selectors.add(new Selector(columns.get(0), CellFunction.ROW_WRITETIME.aspect()));
    for (CellFunction function : functions()) {
      columns.forEach(column -> selectors.add(new Selector(column, function.aspect())));
    }
    return selectors;
  }

  /** Returns what stands for a column in {@link #writeTime} and {@link #expiry}. */
  public int cellOf(TableColumn column) {
    return cells.getOrDefault(column, -1);
  }

  public long writeTime(@Nullable Object[] found, int cell) {
    return found[firstField + cell] instanceof Long time ? time : NONE;
  }

  /** Returns when a cell that has a value expires. */
  public long expiry(@Nullable Object[] found, int cell) {
    return found[firstField + columns.size() + cell] instanceof Long time ? time : ENDLESS;
  }

  /** Goes by the cells that have values, where the store shows no more. */
  public long latestOfRow(@Nullable Object[] found) {
    return found[rowField] instanceof Long time ? time : latest(found, 0, firstStatic);
  }

  public long latestOfStatics(@Nullable Object[] found) {
    return latest(found, firstStatic, columns.size());
  }

  /** Returns when the last of the row's marker and own cells expires. */
  public long expiryOfRow(@Nullable Object[] found) {
    long last = ENDLESS;
    for (int cell = 0; cell < firstStatic; cell++) {
      if (writeTime(found, cell) != NONE) {
        if (expiry(found, cell) == ENDLESS) {
          return ENDLESS;
        }
        last = Math.max(last, expiry(found, cell));
      }
    }
    return last;
  }

  public boolean hasMarker(@Nullable Object[] found) {
    return writeTime(found, 0) != NONE;
  }

  /** Says whether any of the row's own cells has a value. */
  public boolean hasCells(@Nullable Object[] found) {
    return latest(found, 1, firstStatic) != NONE;
  }

  /** Returns the columns whose {@link #expiry} the store cannot give as one time. */
  public List<TableColumn> withUnknownExpiry(@Nullable Object[] found) {
    List<TableColumn> unknown = new ArrayList<>(0);
    for (int cell = 1; withExpiry && cell < columns.size(); cell++) {
      if (expiry(found, cell) == Selector.UNKNOWN_EXPIRY) {
        unknown.add(columns.get(cell));
      }
    }
    return unknown;
  }

  /** Returns the row with another expiry for a cell. */
  public @Nullable Object[] withExpiry(@Nullable Object[] found, int cell, long expiry) {
    @Nullable Object[] changed = found.clone();
    changed[firstField + columns.size() + cell] = expiry;
    return changed;
  }

  /** Returns the row with a marker that expires at {@code end}, and is older than any write. */
  public @Nullable Object[] withMarker(@Nullable Object[] found, long end) {
    @Nullable Object[] marked = withExpiry(found, 0, end);
    marked[firstField] = NONE + 1;
    return marked;
  }

  private long latest(@Nullable Object[] found, int from, int to) {
    long latest = NONE;
    for (int cell = from; cell < to; cell++) {
      latest = Math.max(latest, writeTime(found, cell));
    }
    return latest;
  }

  private List<CellFunction> functions() {
    return withExpiry
        ? List.of(CellFunction.CELL_WRITETIME, CellFunction.CELL_EXPIRY)
        : List.of(CellFunction.CELL_WRITETIME);
  }
}
