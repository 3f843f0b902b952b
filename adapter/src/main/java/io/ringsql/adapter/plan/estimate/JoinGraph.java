package io.ringsql.adapter.plan.estimate;

import io.ringsql.adapter.analyze.algebra.Trees;
import io.ringsql.adapter.type.Domain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A run of joins, taken apart so that it can be put together in another order. The fields of all
 * inputs are numbered in one row. A set of inputs is a {@code long} with a bit for each.
 */
public final class JoinGraph {
  private static final Set<JoinRelType> MOVABLE =
      Set.of(
          JoinRelType.INNER,
          JoinRelType.LEFT,
          JoinRelType.RIGHT,
          JoinRelType.SEMI,
          JoinRelType.ANTI);

  /**
   * One input, whose fields start at {@code offset}. Unless its type is INNER, it is the right side
   * of a join {@code on} a condition of its own, whose left side is any set with what that needs.
   */
  public record Input(RelNode rel, int offset, JoinRelType type, List<RexNode> on) {
    public boolean isInner() {
      return type == JoinRelType.INNER;
    }

    public ImmutableBitSet fields() {
      return ImmutableBitSet.range(offset, offset + rel.getRowType().getFieldCount());
    }
  }

  /** A condition on the joined rows, which can be tested in any set that has what it needs. */
  public record Condition(RexNode test, long needs) {}

  /** Fields that are all equal, and the inputs that they are from. */
  public record EqualFields(ImmutableBitSet fields, long inputs) {}

  private final List<Input> inputs = new ArrayList<>();
  private final List<Integer> owners = new ArrayList<>();
  private final List<RexNode> conjuncts = new ArrayList<>();
  private final List<Condition> conditions = new ArrayList<>();
  private final List<EqualFields> equalities = new ArrayList<>();
  private final List<Long> prerequisites = new ArrayList<>();
  private final List<Integer> result;

  private JoinGraph(RelNode top) {
    this.result = collect(top);
  }

  /** Returns null unless {@code top} is the top of such a run, of at most 64 inputs. */
  public static @Nullable JoinGraph of(RelNode top) {
    JoinGraph graph = isRun(top) ? new JoinGraph(top) : null;
    if (graph == null || graph.inputs.size() > Long.SIZE) {
      return null;
    }
    graph.conjuncts.forEach(graph::classify);
    for (int i = 0; i < graph.inputs.size(); i++) {
      graph.prerequisites.add(
          graph.ownersOf(RelOptUtil.InputFinder.bits(graph.inputs.get(i).on(), null)) & ~(1L << i));
    }
    return graph;
  }

  public List<Input> inputs() {
    return inputs;
  }

  /** Returns the conditions that are neither among the {@link #equalities} nor an input's own. */
  public List<Condition> conditions() {
    return conditions;
  }

  public List<EqualFields> equalities() {
    return equalities;
  }

  /** Returns the fields that the run gives, in their order. */
  public List<Integer> result() {
    return result;
  }

  public long all() {
    return -1L >>> (Long.SIZE - inputs.size());
  }

  /** Returns the other inputs that an input's own condition uses. */
  public long prerequisites(int input) {
    return prerequisites.get(input);
  }

  public int ownerOf(int field) {
    return owners.get(field);
  }

  public long ownersOf(ImmutableBitSet fields) {
    long set = 0;
    for (int field : fields) {
      set |= 1L << ownerOf(field);
    }
    return set;
  }

  public static boolean has(long set, int input) {
    return (set >>> input & 1) != 0;
  }

  public static boolean hasAll(long set, long part) {
    return (part & ~set) == 0;
  }

  /** Returns a field as its own input types it. */
  public RexInputRef field(int field) {
    Input owner = inputs.get(ownerOf(field));
    return new RexInputRef(
        field, owner.rel().getRowType().getFieldList().get(field - owner.offset()).getType());
  }

  private static boolean isRun(RelNode rel) {
    if (rel instanceof LogicalJoin join) {
      return MOVABLE.contains(join.getJoinType());
    }
    boolean passesFields =
        rel instanceof Filter
            || (rel instanceof Project project
                && project.getProjects().stream().allMatch(RexInputRef.class::isInstance));
    return passesFields && isRun(rel.getInput(0));
  }

  /** Returns the numbers of the fields of {@code rel}. */
  private List<Integer> collect(RelNode rel) {
    if (!isRun(rel)) {
      return add(rel, JoinRelType.INNER);
    } else if (rel instanceof Join join) {
      return collectJoin(join);
    }
    List<Integer> below = collect(rel.getInput(0));
    if (rel instanceof Filter filter) {
      conjuncts.addAll(renumbered(filter.getCondition(), below));
      return below;
    }
    return ((Project) rel)
        .getProjects().stream().map(field -> below.get(((RexInputRef) field).getIndex())).toList();
  }

  private List<Integer> collectJoin(Join join) {
    JoinRelType type = join.getJoinType();
    List<Integer> left;
    List<Integer> right;
    if (type == JoinRelType.RIGHT) {
      right = collect(join.getRight());
      left = add(join.getLeft(), JoinRelType.LEFT);
    } else {
      left = collect(join.getLeft());
      right = type == JoinRelType.INNER ? collect(join.getRight()) : add(join.getRight(), type);
    }
    List<Integer> both = Stream.concat(left.stream(), right.stream()).toList();
    (type == JoinRelType.INNER ? conjuncts : inputs.get(inputs.size() - 1).on())
        .addAll(renumbered(join.getCondition(), both));
    return type.projectsRight() ? both : left;
  }

  private List<Integer> add(RelNode rel, JoinRelType type) {
    Input input = new Input(rel, owners.size(), type, new ArrayList<>());
    owners.addAll(Collections.nCopies(rel.getRowType().getFieldCount(), inputs.size()));
    inputs.add(input);
    return input.fields().asList();
  }

  private static List<RexNode> renumbered(RexNode condition, List<Integer> numbers) {
    return RelOptUtil.conjunctions(Trees.moveFields(condition, numbers::get));
  }

  private void classify(RexNode conjunct) {
    ImmutableBitSet fields = RelOptUtil.InputFinder.bits(conjunct);
    if (!equatesInnerFields(conjunct)) {
      conditions.add(new Condition(conjunct, fields.isEmpty() ? all() : ownersOf(fields)));
      return;
    }
    for (EqualFields other : List.copyOf(equalities)) {
      if (other.fields().intersects(fields)) {
        equalities.remove(other);
        fields = fields.union(other.fields());
      }
    }
    equalities.add(new EqualFields(fields, ownersOf(fields)));
  }

  /** Only within one type is equality sure to be transitive. */
  private boolean equatesInnerFields(RexNode conjunct) {
    return conjunct instanceof RexCall call
        && call.isA(SqlKind.EQUALS)
        && call.getOperands().get(0) instanceof RexInputRef one
        && call.getOperands().get(1) instanceof RexInputRef other
        && ownerOf(one.getIndex()) != ownerOf(other.getIndex())
        && inputs.get(ownerOf(one.getIndex())).isInner()
        && inputs.get(ownerOf(other.getIndex())).isInner()
        && Domain.of(one.getType()).isScalar()
        && Domain.of(one.getType()) == Domain.of(other.getType());
  }
}
