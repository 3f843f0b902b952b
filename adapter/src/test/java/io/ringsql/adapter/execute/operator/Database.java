package io.ringsql.adapter.execute.operator;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.ringsql.adapter.analyze.Analyzer;
import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.spill.SpillSpace;
import io.ringsql.adapter.parse.StatementParser;
import io.ringsql.adapter.plan.lower.PlanLowering;
import io.ringsql.adapter.plan.physical.PlanNode;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.type.Domain;
import io.ringsql.adapter.type.RingTypeFactory;
import io.ringsql.adapter.type.runtime.Cancellation;
import io.ringsql.adapter.type.runtime.ExpressionContext;
import io.ringsql.adapter.type.runtime.MemoryPool;
import io.ringsql.adapter.type.value.ValueText;
import io.ringsql.storage.type.ScalarType;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.SqlNode;

/** Runs SQL over tables in memory, and checks after each run that nothing is left held. */
final class Database {
  private final RingTypeFactory types = new RingTypeFactory();
  private final CalciteSchema schema = CalciteSchema.createRootSchema(false, false);
  private final Map<String, WatchedTable> tables = new LinkedHashMap<>();

  private long memoryLimit = 256 << 20;
  private long maxSpill;
  private long spilled;
  private Cancellation cancellation = new Cancellation();

  /** A compiled query. */
  record Plan(Operator operator, RelDataType rowType) {}

  /** Adds a table whose columns, all nullable, are given like {@code "k INT, v TEXT"}. */
  WatchedTable table(String name, String columns, Iterable<Object[]> rows) {
    RelDataTypeFactory.Builder rowType = types.builder();
    for (String column : Splitter.on(", ").split(columns)) {
      List<String> words = Splitter.on(' ').splitToList(column);
      rowType.add(words.get(0), types.columnType(ScalarType.valueOf(words.get(1)), true));
    }
    WatchedTable table = new WatchedTable(rowType.build(), rows);
    schema.add(name, table);
    tables.put(name, table);
    return table;
  }

  /** Adds a table with one column, {@code n}, that counts up from zero. */
  WatchedTable numbers(String name, int count) {
    return table(
        name, "n INT", () -> IntStream.range(0, count).mapToObj(n -> new Object[] {n}).iterator());
  }

  List<WatchedTable> tables() {
    return List.copyOf(tables.values());
  }

  void limitMemory(long bytes) {
    memoryLimit = bytes;
  }

  void allowSpilling() {
    maxSpill = 1L << 30;
  }

  /** Returns the disk space that the last run took. */
  long spilled() {
    return spilled;
  }

  /** Cancels the run in progress. */
  void cancel() {
    cancellation.cancel();
  }

  RelNode analyze(String sql, Object... arguments) {
    SqlNode query = StatementParser.parseQuery(sql);
    List<RelDataType> argumentTypes = Arrays.stream(arguments).map(types::typeOf).toList();
    return new Analyzer(types, schema, List.of()).analyze(query, argumentTypes).root().project();
  }

  static Plan compile(RelNode rel) {
    PlanNode plan = new PlanLowering(rel.getCluster().getRexBuilder()).lower(rel);
    return new Plan(new OperatorCompiler().compile(plan), rel.getRowType());
  }

  /** Returns each row as its values, separated by bars. */
  List<String> query(String sql, Object... arguments) {
    return run(compile(analyze(sql, arguments)), arguments);
  }

  List<String> run(Plan plan, Object... arguments) {
    MemoryPool memory = MemoryPool.PROCESS.forQuery(memoryLimit);
    cancellation = new Cancellation();
    ExpressionContext.Environment environment =
        new ExpressionContext.Environment(Instant.EPOCH, ZoneOffset.UTC, null, null);
    Execution execution =
        new Execution(arguments, environment, memory, cancellation, null, null, null);
    Supplier<List<String>> work = () -> readAll(plan, execution);
    // A plan finds these tables by name, as a recursion finds its own rows.
    for (Map.Entry<String, WatchedTable> table : tables.entrySet()) {
      Supplier<List<String>> inner = work;
      work =
          () -> WorkingTables.of(execution).with(List.of(table.getKey()), table.getValue(), inner);
    }
    try (SpillSpace space = SpillSpace.attach(execution, maxSpill)) {
      List<String> rows = work.get();
      spilled = space.peakBytes();
      return rows;
    }
  }

  private List<String> readAll(Plan plan, Execution execution) {
    List<String> rows = new ArrayList<>();
    try (Cursor cursor = plan.operator().rows(execution)) {
      for (Object[] row = cursor.next(); row != null; row = cursor.next()) {
        checkClasses(row, plan.rowType());
        rows.add(format(row));
      }
      assertThat(cursor.next()).as("a row after the end").isNull();
    } finally {
      assertThat(execution.memory().used()).as("memory still reserved").isZero();
      tables().forEach(table -> assertThat(table.openCursors()).as("open inputs").isZero());
    }
    return rows;
  }

  static String format(Object... row) {
    return Arrays.stream(row)
        .map(value -> value == null ? "NULL" : ValueText.format(value, ZoneOffset.UTC))
        .collect(joining(" | "));
  }

  private static void checkClasses(Object[] row, RelDataType rowType) {
    assertThat(row).hasSize(rowType.getFieldCount());
    for (RelDataTypeField field : rowType.getFieldList()) {
      if (row[field.getIndex()] != null) {
        assertThat(row[field.getIndex()]).isInstanceOf(Domain.of(field.getType()).javaClass());
      }
    }
  }
}
