package io.ringsql.adapter.type.runtime;

import static java.util.Objects.requireNonNullElse;

import io.ringsql.storage.error.SqlState;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What expressions see of one run of a plan. One thread at a time uses it, and others use a {@link
 * #fork}.
 */
public class ExpressionContext {
  private final @Nullable Object[] variables;
  private final Environment environment;
  private final MemoryPool memory;
  private final Cancellation cancellation;
  private final IdentityHashMap<Object, Object> state = new IdentityHashMap<>(4);

  /** The state that all forks agree on, once there are any. Each keeps its own copy for speed. */
  private @Nullable Map<Object, Object> sharedState;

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

  /** Returns a context for another thread. */
  public Fork fork() {
    if (sharedState == null) {
      sharedState = Collections.synchronizedMap(new IdentityHashMap<>(state));
    }
    return new Fork(this);
  }

  /** Returns the statement's own context, which only its own thread may have. */
  public ExpressionContext root() {
    return this;
  }

  /**
   * The context of a worker. What needs the session or the store fails there, with an {@link
   * IllegalStateException}, until the work is handed back.
   */
  public static final class Fork extends ExpressionContext {
    private final ExpressionContext parent;
    private boolean handedBack;

    private Fork(ExpressionContext parent) {
      super(parent.variables, parent.environment, parent.memory, parent.cancellation);
      super.sharedState = parent.sharedState;
      this.parent = parent;
    }

    /** Called by the statement's own thread, before it goes on with the worker's task. */
    public void handBack() {
      handedBack = true;
    }

    @Override
    public ExpressionContext root() {
      if (!handedBack) {
        throw new IllegalStateException("Only the statement's own thread can do this");
      }
      return parent;
    }

    @Override
    public SequenceValues sequences() {
      return root().sequences();
    }

    @Override
    public SettingValues settings() {
      return root().settings();
    }

    @Override
    public CatalogLookup catalog() {
      return root().catalog();
    }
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
      existing = sharedState == null ? null : sharedState.get(owner);
      existing = existing == null ? share(owner, initial.get()) : existing;
      state.put(owner, existing);
    }
    return type.cast(existing);
  }

  /** If threads race to make a state, all take the first. */
  private Object share(Object owner, Object made) {
    return sharedState == null
        ? made
        : requireNonNullElse(sharedState.putIfAbsent(owner, made), made);
  }
}
