package io.ringsql.adapter.execute.sequence;

import io.ringsql.adapter.analyze.rights.VisibleSchema;
import io.ringsql.adapter.parse.statement.TableName;
import io.ringsql.adapter.session.history.Trace;
import io.ringsql.adapter.session.settings.Settings;
import io.ringsql.adapter.type.runtime.SequenceValues;
import io.ringsql.storage.SequencePosition;
import io.ringsql.storage.Store;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.QualifiedSequence;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.Sequence;
import io.ringsql.storage.schema.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One statement's use of sequences. Before its first number of each, it has the store verify the
 * block, so it sees every SETVAL, ALTER and DROP that ended before it began. One thread at a time
 * uses it.
 */
public final class StatementSequences implements SequenceValues {
  private static final int MAX_REMEMBERED = 4096;

  private record Drawn(Sequence sequence, long number) {}

  private final SessionSequences session;
  private final Trace trace;
  private final Settings settings;
  private final Map<String, QualifiedSequence> verified = new HashMap<>();
  private final List<Drawn> drawn = new ArrayList<>();
  private final List<Drawn> unused = new ArrayList<>();

  StatementSequences(SessionSequences session, Trace trace, Settings settings) {
    this.session = session;
    this.trace = trace;
    this.settings = settings;
  }

  /** Returns false if the trace is another statement's. */
  boolean startRun(Trace of) {
    if (!trace.equals(of)) {
      return false;
    }
    drawn.clear();
    return true;
  }

  /**
   * Runs a statement. If it has no effect because the schema changed, its retry gets its numbers.
   */
  public <T> T reusedByRetry(Supplier<T> statement) {
    try {
      return statement.get();
    } catch (RingSqlException e) {
      if (e.state() == SqlState.SCHEMA_CHANGED) {
        unused.addAll(0, drawn);
        drawn.clear();
        verified.clear();
      }
      throw e;
    }
  }

  @Override
  public long next(String name) {
    checkWritable("NEXTVAL");
    while (true) {
      QualifiedSequence found = verified.computeIfAbsent(name, this::findAndVerify);
      OptionalLong number = reuse(found.sequence());
      number =
          number.isPresent() ? number : blockOf(found).next(found.sequence(), settings.timeout());
      if (number.isPresent()) {
        if (drawn.size() < MAX_REMEMBERED) {
          drawn.add(new Drawn(found.sequence(), number.getAsLong()));
        }
        session.noteNext(found, number.getAsLong());
        return number.getAsLong();
      }
      verified.remove(name);
    }
  }

  private OptionalLong reuse(Sequence sequence) {
    for (int i = 0; i < unused.size(); i++) {
      if (unused.get(i).sequence().equals(sequence)) {
        return OptionalLong.of(unused.remove(i).number());
      }
    }
    return OptionalLong.empty();
  }

  private QualifiedSequence findAndVerify(String name) {
    QualifiedSequence known = findToChange(name);
    blockOf(known).verify(settings.timeout());
    // The store's answer may have brought a newer schema.
    return find(name).equals(known) ? known : findAndVerify(name);
  }

  @Override
  public long current(String name) {
    return session.current(find(name));
  }

  @Override
  public long last() {
    return session.last();
  }

  @Override
  public void set(String name, long value, boolean taken) {
    checkWritable("SETVAL");
    // A stale schema could name a sequence that was dropped and made again.
    store().refreshSchema(settings.timeout());
    QualifiedSequence found = findToChange(name);
    Sequence sequence = found.sequence();
    if (value < sequence.min() || value > sequence.max()) {
      throw SqlState.NUMBER_OUT_OF_RANGE.error(
          "SETVAL: %d is outside sequence %s, which goes from %d to %d",
          value, sequence.name(), sequence.min(), sequence.max());
    }
    blockOf(found).set(sequence, old -> new SequencePosition(value, taken, 0), settings.timeout());
    unused.clear();
    drawn.clear();
    if (taken) {
      session.noteSet(found, value);
    }
  }

  @Override
  public @Nullable String ownedBy(String table, String column) {
    TableName name = TableName.parse(table);
    return inSchema(
            schema -> {
              Table owner = name.resolve(schema, settings.keyspace());
              return schema
                  .keyspace(owner.keyspace())
                  .sequenceOf(owner, owner.column(column))
                  .map(found -> new TableName(owner.keyspace(), found.name()).text());
            })
        .orElse(null);
  }

  /** Returns how far a sequence has counted, without the numbers that this process has in hand. */
  public SequencePosition position(QualifiedSequence of) {
    return blockOf(of).position(of.sequence(), settings.timeout());
  }

  /** Makes {@code number} the next one. */
  public void restart(QualifiedSequence of, long number) {
    blockOf(of)
        .set(of.sequence(), old -> new SequencePosition(number, false, 0), settings.timeout());
  }

  /** Voids every client's block of a sequence whose definition has changed. */
  public void renew(QualifiedSequence of) {
    blockOf(of).set(of.sequence(), old -> old, settings.timeout());
  }

  /** Removes the positions of the sequences that were dropped since {@code before}. */
  public void removeDropped(Schema before) {
    Schema after = store().schema();
    Set<QualifiedSequence> unchanged = after.sequences().collect(Collectors.toSet());
    for (QualifiedSequence old : before.sequences().toList()) {
      if (!unchanged.contains(old)
          && after.keyspaces().containsKey(old.keyspace())
          && !old.existsIn(after)) {
        try {
          session.blocks().remove(old.keyspace(), old.sequence(), settings.timeout());
        } catch (RingSqlException e) {
          // The drop stands, and no other sequence will have this id.
          trace
              .warnings()
              .addFromStore(
                  "The position of sequence "
                      + old.sequence().name()
                      + " stays in the store. "
                      + e.getMessage());
        }
      }
    }
  }

  private QualifiedSequence findToChange(String text) {
    QualifiedSequence found = find(text);
    settings.rights().checkWrite(found.keyspace(), found.sequence());
    return found;
  }

  private QualifiedSequence find(String text) {
    TableName name = TableName.parse(text);
    String keyspace = name.keyspaceOr(settings.keyspace());
    return inSchema(
        schema -> new QualifiedSequence(keyspace, schema.keyspace(keyspace).sequence(name.name())));
  }

  /** Looks in the known schema, and if that fails, in the newest. */
  private <T> T inSchema(Function<Schema, T> lookup) {
    try {
      return lookup.apply(VisibleSchema.forNames(store().schema(), settings.rights()));
    } catch (RingSqlException perhapsStale) {
      return lookup.apply(
          VisibleSchema.forNames(store().refreshSchema(settings.timeout()), settings.rights()));
    }
  }

  private void checkWritable(String function) {
    if (settings.readOnly()) {
      throw SqlState.READ_ONLY.error(
          "%s changes a sequence, but the connection is read-only", function);
    }
  }

  private SequenceBlock blockOf(QualifiedSequence of) {
    return session.blocks().of(of.keyspace(), of.sequence());
  }

  private Store store() {
    return session.blocks().store();
  }
}
