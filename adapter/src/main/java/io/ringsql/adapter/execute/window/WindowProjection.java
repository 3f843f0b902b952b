package io.ringsql.adapter.execute.window;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.Execution;
import io.ringsql.adapter.execute.Operator;
import io.ringsql.adapter.execute.Projection;
import io.ringsql.adapter.execute.buffer.BufferingOperator;
import io.ringsql.adapter.execute.buffer.MemoryAccount;
import io.ringsql.adapter.execute.buffer.RowBuffer;
import io.ringsql.adapter.execute.expression.ExpressionCompiler;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexWindow;
import org.jspecify.annotations.Nullable;

/**
 * A projection that has window functions. It holds its input, lets each window fill in its results,
 * and returns the rows in their first order, which Calcite takes every projection to keep.
 */
public final class WindowProjection implements BufferingOperator {
  private final Operator input;
  private final List<WindowGroup> windows;

  private WindowProjection(Operator input, List<WindowGroup> windows) {
    this.input = input;
    this.windows = windows;
  }

  public static Operator compile(Project project, Operator input, ExpressionCompiler expressions) {
    Extraction extraction = new Extraction(project);
    List<RexNode> results = extraction.apply(project.getProjects());
    Operator widened =
        new Projection(
            input, extraction.columns.expressions().stream().map(expressions::compile).toList());
    return new Projection(
        new WindowProjection(widened, List.copyOf(extraction.windows.values())),
        results.stream().map(expressions::compile).toList());
  }

  @Override
  public Cursor open(Execution execution, MemoryAccount memory) {
    // The rows are new, and no one else has seen them, so the windows may write to them.
    List<@Nullable Object[]> rows = RowBuffer.readAll(input, execution, memory);
    memory.reserve((long) WindowGroup.WORKING_BYTES_PER_ROW * rows.size());
    for (WindowGroup window : windows) {
      window.fill(rows, execution, memory);
    }
    return Cursor.of(rows);
  }

  /** Replaces each window function by the column that will hold its result. */
  private static final class Extraction extends RexShuttle {
    final Columns columns;
    final Map<List<List<?>>, WindowGroup> windows = new LinkedHashMap<>();
    private final Map<RexOver, RexNode> results = new HashMap<>();
    private final RexBuilder rexBuilder;

    Extraction(Project project) {
      this.columns = new Columns(project.getInput().getRowType());
      this.rexBuilder = project.getCluster().getRexBuilder();
    }

    @Override
    public RexNode visitOver(RexOver over) {
      return results.computeIfAbsent(over, this::extract);
    }

    private RexNode extract(RexOver over) {
      RexWindow keys = over.getWindow();
      WindowGroup window =
          windows.computeIfAbsent(
              List.of(keys.partitionKeys, keys.orderKeys),
              unused -> new WindowGroup(keys, columns));
      int column = columns.add(rexBuilder.makeNullLiteral(over.getType()));
      window.add(WindowFunction.compile(over, columns, rexBuilder), column);
      return new RexInputRef(column, over.getType());
    }
  }
}
