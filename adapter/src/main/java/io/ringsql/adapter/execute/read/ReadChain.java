package io.ringsql.adapter.execute.read;

import io.ringsql.adapter.plan.access.Access;
import io.ringsql.adapter.plan.physical.PlanNode;
import io.ringsql.adapter.plan.physical.Scalar;
import io.ringsql.adapter.plan.physical.SortKey;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.plan.read.ReadContext;
import io.ringsql.adapter.plan.read.ReadRun;
import io.ringsql.adapter.type.Orderings;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Selector;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.ScalarType;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The read of a table that lies below filters, projections and windows, all of which keep the order
 * of its rows.
 *
 * @param fields for each column above those, the read's field that it shows, or -1
 * @param steps the nodes above the read, from the lowest up
 */
public record ReadChain(PlanNode.Read read, List<Integer> fields, List<PlanNode> steps) {
  /** Returns null if the rows of {@code node} come from elsewhere. */
  public static @Nullable ReadChain under(PlanNode node) {
    if (node instanceof PlanNode.Read read) {
      return read.aggregates() || read.plan().isDeferred()
          ? null
          : new ReadChain(
              read, IntStream.range(0, read.selectors().size()).boxed().toList(), List.of());
    }
    ReadChain below = null;
    if (node instanceof PlanNode.Filter filter) {
      below = under(filter.input());
    } else if (node instanceof PlanNode.Window window) {
      below = under(window.input());
    } else if (node instanceof PlanNode.Project project) {
      below = under(project.input());
    }
    return below == null ? null : below.then(node);
  }

  private ReadChain then(PlanNode step) {
    List<Integer> shown =
        step instanceof PlanNode.Project project
            ? project.columns().stream()
                .map(
                    value ->
                        value instanceof Scalar.Column column ? fields.get(column.index()) : -1)
                .toList()
            : fields;
    return new ReadChain(read, shown, Stream.concat(steps.stream(), Stream.of(step)).toList());
  }

  /** Returns the key column that a sort key shows in that column's own order, if it does. */
  @Nullable TableColumn keyColumnOf(SortKey key) {
    int field = fields.get(key.column());
    Selector selector = field < 0 ? null : read.selectors().get(field);
    return selector != null
            && selector.kind() == Selector.Aspect.VALUE
            && selector.column().isKey()
            && selector.column().type() instanceof ScalarType type
            && key.order().equals(Orderings.of(type))
        ? selector.column()
        : null;
  }

  /** Returns how the rows come in one execution, or null if in no order that can be relied on. */
  public @Nullable RowSequence sequenceIn(Execution execution) {
    ReadRun run = read.plan().in(execution);
    ReadContext context = run.context();
    Access access = run.access();
    ReadRequest request = access.request();
    if (request == null || request.source() instanceof Source.Indexed) {
      return null;
    }
    Table table = request.table();
    Access.LeftoverLimit limit = access.leftoverLimit();
    boolean asStored =
        context.guard().settings().pushdown()
            && access.ordered()
            && access.pastZeros().isEmpty()
            && (limit == null || !limit.sortsFirst())
            && table.view() == null
            && table.kind() != Table.Kind.SYSTEM
            && context.store().maskedColumns(table, context.options().timeout()).stream()
                .noneMatch(TableColumn::isKey);
    return asStored ? new RowSequence(this, run, request) : null;
  }
}
