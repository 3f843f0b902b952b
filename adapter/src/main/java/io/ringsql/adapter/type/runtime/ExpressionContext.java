package io.ringsql.adapter.type.runtime;

import io.ringsql.storage.error.SqlState;
import java.time.Instant;
import java.time.ZoneId;
import java.util.IdentityHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What expressions see of one run of a plan. One thread at a time uses it. */
public class ExpressionContext {
  private final @Nullable Object[] variables;
  private final Environment environment;
  private final MemoryPool memory;
  private final Cancellation cancellation;
  private final IdentityHashMap<Object, Object> state = new IdentityHashMap<>(4);

  /**
   * What SQL's context functions return.
   *
   * @param now the statement's start, to the millisecond
   */
  public record Environment(
      Instant now, ZoneId zone, @Nullable String keyspace, @Nullable String user) {}

  /** The variables are the statement's arguments, followed by room for correlated values. */
  public ExpressionContext(
      @Nullable Object[] variables,
      Environment environment,
      MemoryPool memory,
      Cancellation cancellation) {
    this.variables = variables;
    this.environment = environment;
    this.memory = memory;
    this.cancellation = cancellation;
  }

  /** Returns an argument, or a value that an outer query has set. */
  public @Nullable Object variable(int index) {
    return variables[index];
  }

  public void setVariable(int index, @Nullable Object value) {
    variables[index] = value;
  }

  public Environment environment() {
    return environment;
  }

  /** Returns the session's time zone. A plan does not depend on it, so it serves every zone. */
  public ZoneId zone() {
    return environment.zone();
  }

  public MemoryPool memory() {
    return memory;
  }

  public Cancellation cancellation() {
    return cancellation;
  }

  /** Only a statement that a session runs has sequences. */
  public SequenceValues sequences() {
    throw SqlState.UNSUPPORTED.error("A sequence cannot be used here");
  }

  /** Only a statement that a session runs has settings. */
  public SettingValues settings() {
    throw SqlState.UNSUPPORTED.error("A session's settings cannot be used here");
  }

  /** Only a statement that a session runs has a catalog. */
  public CatalogLookup catalog() {
    throw SqlState.UNSUPPORTED.error("pg_catalog cannot be used here");
  }

  /** Returns what {@code owner}, a part of a shared plan, keeps for this execution. */
  public <T> T state(Object owner, Class<T> type, Supplier<T> initial) {
    // Not computeIfAbsent: making one state may ask for another.
    Object existing = state.get(owner);
    if (existing == null) {
      existing = initial.get();
      state.put(owner, existing);
    }
    return type.cast(existing);
  }
}
