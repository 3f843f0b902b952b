package io.ringsql.adapter.plan.read;

import io.ringsql.adapter.analyze.builtin.Snapshot;
import io.ringsql.adapter.type.runtime.Cancellation;
import io.ringsql.adapter.type.runtime.CatalogLookup;
import io.ringsql.adapter.type.runtime.ExpressionContext;
import io.ringsql.adapter.type.runtime.MemoryPool;
import io.ringsql.adapter.type.runtime.SequenceValues;
import io.ringsql.adapter.type.runtime.SettingValues;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One run of a plan: what its expressions see, and the store and guard of its reads. */
public final class Execution extends ExpressionContext {
  private final @Nullable ReadContext reads;
  private final @Nullable SequenceValues sequences;
  private final @Nullable SettingValues settings;

  /** A plan that only computes needs no {@code reads}, {@code sequences} or {@code settings}. */
  public Execution(
      @Nullable Object[] variables,
      Environment environment,
      MemoryPool memory,
      Cancellation cancellation,
      @Nullable ReadContext reads,
      @Nullable SequenceValues sequences,
      @Nullable SettingValues settings) {
    super(variables, environment, memory, cancellation);
    this.reads = reads;
    this.sequences = sequences;
    this.settings = settings;
  }

  @Override
  public SettingValues settings() {
    return settings == null ? super.settings() : settings;
  }

  @Override
  public SequenceValues sequences() {
    return sequences == null ? super.sequences() : sequences;
  }

  @Override
  public CatalogLookup catalog() {
    return reads == null ? super.catalog() : snapshot().catalog();
  }

  /** Returns what the built-in tables and the catalog's functions show to this execution. */
  public Snapshot snapshot() {
    ReadContext context = reads();
    return state(
        Snapshot.class,
        Snapshot.class,
        () -> new Snapshot(context.store(), context.guard().settings(), context.trace()));
  }

  public boolean hasReads() {
    return reads != null;
  }

  public ReadContext reads() {
    return Objects.requireNonNull(reads);
  }
}
