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

  private record Key(
      String text,
      List<Object> argumentTypes,
      @Nullable String keyspace,
      long schemaVersion,
      boolean pushdown,
      ScanTables scanTables) {}

  private final Cache<Key, Command> commands = bounded(Key::text);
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

  Command get(
      String text,
      List<@Nullable Object> arguments,
      Schema schema,
      @Nullable String keyspace,
      Settings settings) {
    Function<BitSet, Key> keyWith =
        untyped ->
            new Key(
                text,
                types(arguments, untyped),
                keyspace,
                schema.version(),
                settings.pushdown(),
                settings.scanTables());
    BitSet known = untypedArguments.getIfPresent(text);
    Command cached = known == null ? null : commands.getIfPresent(keyWith.apply(known));
    if (cached != null) {
      return cached;
    }
    // Not Cache.get: a slow plan would block other statements, and planning twice is harmless.
    return PlanningThread.run(
        () -> {
          SqlStatement statement = StatementParser.parse(text);
          BitSet untyped = WritePlanner.untypedArguments(statement);
          QueryPlanner queries = new QueryPlanner(schema, keyspace, settings, arguments);
          Command command = CommandPlanner.plan(statement, queries, keyspace);
          plansMade.increment();
          untypedArguments.put(text, untyped);
          commands.put(keyWith.apply(untyped), command);
          return command;
        });
  }

  private static List<Object> types(List<@Nullable Object> arguments, BitSet untyped) {
    List<Object> types = new ArrayList<>(arguments.size() - untyped.cardinality());
    for (int i = untyped.nextClearBit(0); i < arguments.size(); i = untyped.nextClearBit(i + 1)) {
      types.add(ArgumentTypes.keyOf(arguments.get(i)));
    }
    return types;
  }
}
