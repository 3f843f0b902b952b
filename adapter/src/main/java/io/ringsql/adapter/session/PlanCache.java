package io.ringsql.adapter.session;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.primitives.Ints;
import io.ringsql.adapter.execute.operator.OperatorCompiler;
import io.ringsql.adapter.execute.query.Command;
import io.ringsql.adapter.parse.StatementParser;
import io.ringsql.adapter.parse.statement.GeneratedKeys;
import io.ringsql.adapter.parse.statement.Modification;
import io.ringsql.adapter.parse.statement.SqlStatement;
import io.ringsql.adapter.plan.ArgumentTypes;
import io.ringsql.adapter.plan.QueryPlanner;
import io.ringsql.adapter.plan.write.WritePlanner;
import io.ringsql.adapter.session.settings.Protocol;
import io.ringsql.adapter.session.settings.ScanTables;
import io.ringsql.adapter.session.settings.Settings;
import io.ringsql.adapter.session.settings.WriteMode;
import io.ringsql.adapter.type.runtime.Cancellation;
import io.ringsql.adapter.type.runtime.PlanningThread;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.security.Rights;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.ToLongBiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Planned statements, by all that a plan depends on. That includes the user's rights, which
 * planning checks, so a plan serves only those with the very same. They are bounded by their
 * estimated size, and held softly, so that no error of that estimate can fill the heap. Any thread
 * may use it.
 */
final class PlanCache {
  private static final long MAX_BYTES = Runtime.getRuntime().maxMemory() / 16;
  private static final int ENTRY_BYTES = 1024;
  private static final int ARGUMENT_BYTES = 200;

  /** The text itself, and the names and literals that were copied from it. */
  private static final int CHARACTER_BYTES = 8;

  record Key(
      String text,
      List<Object> argumentTypes,
      @Nullable String keyspace,
      long schemaVersion,
      boolean pushdown,
      ScanTables scanTables,
      WriteMode writes,
      Protocol protocol,
      Rights rights,
      @Nullable GeneratedKeys keys) {}

  /** A plan, the arguments on whose types it does not depend, and the heap that it takes. */
  record Entry(Key key, BitSet untyped, Command command, long bytes, boolean givesTimestamp) {}

  private final Cache<Key, Entry> entries = bounded(MAX_BYTES, (key, entry) -> entry.bytes);
  private final Cache<String, BitSet> untypedArguments =
      bounded(MAX_BYTES / 4, (text, untyped) -> ENTRY_BYTES + 2L * text.length());
  private final AtomicLong schemaVersion = new AtomicLong();
  private final LongAdder plansMade = new LongAdder();

  private static <K, V> Cache<K, V> bounded(long maxBytes, ToLongBiFunction<K, V> bytes) {
    return Caffeine.newBuilder()
        .executor(Runnable::run)
        .softValues()
        .maximumWeight(maxBytes)
        .<K, V>weigher((key, value) -> Ints.saturatedCast(bytes.applyAsLong(key, value)))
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
      @Nullable GeneratedKeys keys,
      @Nullable Entry likely,
      Cancellation cancellation) {
    Function<BitSet, Key> keyWith =
        untyped ->
            new Key(
                text,
                types(arguments, untyped),
                keyspace,
                schema.version(),
                settings.pushdown(),
                settings.scanTables(),
                settings.writes(),
                settings.protocol(),
                settings.rights(),
                keys);
    if (likely != null && likely.key.equals(keyWith.apply(likely.untyped))) {
      return likely;
    }
    BitSet known = untypedArguments.getIfPresent(text);
    Entry cached = known == null ? null : entries.getIfPresent(keyWith.apply(known));
    if (cached != null) {
      return cached;
    }
    PlannerWarmUp.await();
    // Not Cache.get: a slow plan would block other statements, and planning twice is harmless.
    return PlanningThread.plan(
        cancellation,
        () -> {
          SqlStatement statement = StatementParser.parse(text, settings.protocol());
          if (keys != null && statement instanceof Modification write) {
            statement = write.giving(keys);
          }
          BitSet untyped = WritePlanner.untypedArguments(statement);
          QueryPlanner queries =
              new QueryPlanner(
                  schema,
                  keyspace,
                  settings,
                  arguments,
                  new OperatorCompiler().expressions()::compile);
          Command command = CommandPlanner.plan(statement, queries, keyspace);
          long bytes =
              ENTRY_BYTES
                  + queries.heapBytes()
                  + (long) CHARACTER_BYTES * text.length()
                  + (long) ARGUMENT_BYTES * arguments.size();
          Entry entry =
              new Entry(
                  keyWith.apply(untyped),
                  untyped,
                  command,
                  bytes,
                  CommandPlanner.givesTimestamp(statement));
          if (schemaVersion.getAndSet(schema.version()) != schema.version()) {
            // No statement can use the others again, and each keeps its whole schema.
            entries.invalidateAll();
          }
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
