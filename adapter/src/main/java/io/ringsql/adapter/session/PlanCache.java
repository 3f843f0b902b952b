package io.ringsql.adapter.session;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.ringsql.adapter.command.Command;
import io.ringsql.adapter.parse.StatementParser;
import io.ringsql.adapter.plan.ArgumentTypes;
import io.ringsql.adapter.plan.PlanningThread;
import io.ringsql.adapter.plan.QueryPlanner;
import io.ringsql.adapter.settings.ScanTables;
import io.ringsql.adapter.settings.Settings;
import io.ringsql.adapter.statement.SqlStatement;
import io.ringsql.adapter.write.WritePlanner;
import io.ringsql.storage.schema.Schema;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Planned statements, by all that a plan depends on. Any thread may use it. */
final class PlanCache {
  /** A plan's size goes with its text's, above a floor for Calcite's own structures. */
  private static final int WEIGHT_OF_ANY_PLAN = 1000;

  private static final long MOST_WEIGHT = 2_000_000;

  record Key(
      String text,
      List<Object> argumentTypes,
      @Nullable String keyspace,
      long schemaVersion,
      boolean pushdown,
      ScanTables scanTables) {}

  /** A plan, and the arguments on whose types it does not depend. */
  record Entry(Key key, BitSet untyped, Command command) {}

  private final Cache<Key, Entry> entries = bounded(Key::text);
  private final Cache<String, BitSet> untypedArguments = bounded(text -> text);
  private final LongAdder plansMade = new LongAdder();

  private static <K, V> Cache<K, V> bounded(Function<K, String> text) {
    return Caffeine.newBuilder()
        .executor(Runnable::run)
        .maximumWeight(MOST_WEIGHT)
        .<K, V>weigher((key, value) -> WEIGHT_OF_ANY_PLAN + text.apply(key).length())
        .build();
  }

  long plansMade() {
    return plansMade.sum();
  }

  /**
   * Returns the plan for a statement's text and arguments.
   *
   * @param likely what the caller was given last time, which spares the search if it still fits
   */
  Entry get(
      String text,
      List<@Nullable Object> arguments,
      Schema schema,
      @Nullable String keyspace,
      Settings settings,
      @Nullable Entry likely) {
    Function<BitSet, Key> keyWith =
        untyped ->
            new Key(
                text,
                types(arguments, untyped),
                keyspace,
                schema.version(),
                settings.pushdown(),
                settings.scanTables());
    if (likely != null && likely.key.equals(keyWith.apply(likely.untyped))) {
      return likely;
    }
    BitSet known = untypedArguments.getIfPresent(text);
    Entry cached = known == null ? null : entries.getIfPresent(keyWith.apply(known));
    if (cached != null) {
      return cached;
    }
    Rehearsal.await();
    // Not Cache.get: a slow plan would block other statements, and planning twice is harmless.
    return PlanningThread.run(
        () -> {
          SqlStatement statement = StatementParser.parse(text);
          BitSet untyped = WritePlanner.untypedArguments(statement);
          QueryPlanner queries = new QueryPlanner(schema, keyspace, settings, arguments);
          Command command = CommandPlanner.plan(statement, queries, keyspace);
          Entry entry = new Entry(keyWith.apply(untyped), untyped, command);
          plansMade.increment();
          untypedArguments.put(text, untyped);
          entries.put(entry.key, entry);
          return entry;
        });
  }

  private static List<Object> types(List<@Nullable Object> arguments, BitSet untyped) {
    List<Object> types = new ArrayList<>();
    for (int i = untyped.nextClearBit(0); i < arguments.size(); i = untyped.nextClearBit(i + 1)) {
      types.add(ArgumentTypes.keyOf(arguments.get(i)));
    }
    return types;
  }
}
