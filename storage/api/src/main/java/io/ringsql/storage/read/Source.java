package io.ringsql.storage.read;

import io.ringsql.storage.key.PartitionKey;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.schema.Index;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import java.util.List;

/**
 * Which rows a read looks at. Every list of slices is as {@link Slice#normalize} leaves it, and not
 * empty.
 *
 * <p>A row with a null clustering value lies only in slices whose bounds end before that column.
 *
 * <p>One partition's rows come in clustering order. Rows of different partitions may come in any
 * order, even interleaved, since they are read in parallel. A read with a limit gives one partition
 * after another, unless it goes by an index. It is also repeatable: the same data gives the same
 * rows in the same order, and a lower limit gives a prefix of them.
 */
public sealed interface Source {
  /** Some slices of one partition. */
  record Partition(PartitionKey key, List<Slice> slices) {}

  /** Named partitions, each listed once. */
  record Partitions(List<Partition> partitions) implements Source {}

  /** The same slices of every partition in some token ranges, which are in order and apart. */
  record TokenRanges(List<TokenRange> ranges, List<Slice> slices) implements Source {}

  /**
   * The rows that an index lists under some terms. Each comes once, in no order, and only if its
   * merged, live value passes {@link #filter}. If the index is gone, the read fails as {@link
   * SqlState#SCHEMA_CHANGED}.
   *
   * @param values the distinct terms to look for; empty if there are bounds instead
   * @param bounds a lower bound, an upper bound or one of each, on a scalar column
   * @param ranges where to look. A caller asks for all; the ring narrows this for each replica
   */
  record Indexed(
      Index index, List<Object> values, List<Filter.Comparison> bounds, List<TokenRange> ranges)
      implements Source {
    public Indexed(Index index, List<Object> values) {
      this(index, values, List.of(), List.of(TokenRange.ALL));
    }

    public static Indexed between(Index index, List<Filter.Comparison> bounds) {
      return new Indexed(index, List.of(), bounds, List.of(TokenRange.ALL));
    }

    public Indexed within(List<TokenRange> narrowed) {
      return new Indexed(index, values, bounds, narrowed);
    }

    /** Returns what the rows of this source meet. */
    public Filter filter(Table table) {
      TableColumn column = table.column(index.column());
      if (!bounds.isEmpty()) {
        return new Filter.And(List.copyOf(bounds));
      }
      return column.type().isMultiCell()
          ? new Filter.Contains(column, index.target(), values)
          : new Filter.In(column, values, false);
    }
  }

  static Source partition(PartitionKey key, Slice... slices) {
    return new Partitions(List.of(new Partition(key, List.of(slices))));
  }

  static Source everything() {
    return new TokenRanges(List.of(TokenRange.ALL), List.of(Slice.ALL));
  }
}
