package io.ringsql.storage.schema;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.SummaryState.Generation;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes or drops a summary, or takes one step of a refresh.
 *
 * <p>Many refreshes may be under way. The first to finish ends all others, so the reading of each
 * generation that becomes current began after the one before it became current. Sending a step
 * twice does no harm.
 */
public sealed interface SummaryChange extends SchemaChange {
  String name();

  /** The summary starts without rows, whatever its state is. */
  record Create(Summary summary, boolean ifNotExists) implements SummaryChange {
    @Override
    public String keyspace() {
      return summary.keyspace();
    }

    @Override
    public String name() {
      return summary.name();
    }

    @Override
    public Schema applyTo(Schema schema) {
      Keyspace owner = schema.keyspace(keyspace());
      if (ifNotExists && owner.hasRelation(name())) {
        return schema;
      }
      owner.checkNameIsFree(name());
      schema.checkSources(summary.definition());
      Table shape = TypeRules.check(summary.shape().withTypes(owner::resolve));
      return schema.with(owner.with(summary.withShape(shape).with(SummaryState.NEW)));
    }
  }

  record Drop(String keyspace, String name, boolean ifExists) implements SummaryChange {
    @Override
    public Schema applyTo(Schema schema) {
      if (ifExists && schema.findRelation(keyspace, name).isEmpty()) {
        return schema;
      }
      schema.refuseIfUsed(keyspace, schema.summary(keyspace, name).name(), "dropped");
      return schema.with(schema.keyspace(keyspace).withoutSummary(name));
    }
  }

  /**
   * Adds an empty generation, and drops the retired one.
   *
   * @param ifRevision makes this do nothing unless the state has this revision, so that only one of
   *     several servers begins a refresh that is due
   */
  record Begin(String keyspace, String name, long token, Instant now, @Nullable Long ifRevision)
      implements SummaryChange {
    @Override
    public Schema applyTo(Schema schema) {
      Summary summary = schema.summary(keyspace, name);
      SummaryState old = summary.state();
      if (old.generations().anyMatch(each -> each.token() == token)
          || (ifRevision != null && ifRevision != old.revision())) {
        return schema;
      }
      long revision = old.revision() + 1;
      List<Generation> building = new ArrayList<>(old.building());
      building.add(new Generation(token, schema.nextVersion(), revision, now));
      return changed(
          schema,
          summary,
          new SummaryState(revision, old.current(), old.contents(), building, null, old.failure()));
    }
  }

  /**
   * Makes a generation current, and drops all others. It fails with {@link SqlState#CONFLICT} if
   * another refresh has finished since this one began.
   *
   * @param keepsOld whether the generation that was current is retired instead
   */
  record Finish(
      String keyspace, String name, long token, SummaryState.Contents contents, boolean keepsOld)
      implements SummaryChange {
    @Override
    public Schema applyTo(Schema schema) {
      Summary summary = schema.summary(keyspace, name);
      SummaryState old = summary.state();
      if (old.current() != null && old.current().token() == token) {
        return schema;
      }
      Generation filled =
          old.findBuilding(token)
              .orElseThrow(
                  () ->
                      SqlState.CONFLICT.error(
                          "Another refresh of %s finished first", summary.qualifiedName()));
      return changed(
          schema,
          summary,
          new SummaryState(
              old.revision() + 1,
              filled,
              contents,
              List.of(),
              keepsOld ? old.current() : null,
              null));
    }
  }

  /** Drops a generation if it is being filled or is retired, and notes why its refresh failed. */
  record Discard(String keyspace, String name, long token, SummaryState.@Nullable Failure failure)
      implements SummaryChange {
    @Override
    public Schema applyTo(Schema schema) {
      Summary summary = schema.findSummary(keyspace, name).orElse(null);
      if (summary == null) {
        return schema;
      }
      SummaryState old = summary.state();
      boolean wasRetired = old.retired() != null && old.retired().token() == token;
      if (!wasRetired && old.findBuilding(token).isEmpty()) {
        return schema;
      }
      return changed(
          schema,
          summary,
          new SummaryState(
              old.revision() + 1,
              old.current(),
              old.contents(),
              old.building().stream().filter(each -> each.token() != token).toList(),
              wasRetired ? null : old.retired(),
              failure == null ? old.failure() : failure));
    }
  }

  /** Drops every generation. */
  record Clear(String keyspace, String name) implements SummaryChange {
    @Override
    public Schema applyTo(Schema schema) {
      Summary summary = schema.summary(keyspace, name);
      return changed(
          schema,
          summary,
          new SummaryState(summary.state().revision() + 1, null, null, List.of(), null, null));
    }
  }

  private static Schema changed(Schema schema, Summary summary, SummaryState state) {
    return schema.with(schema.keyspace(summary.keyspace()).with(summary.with(state)));
  }
}
