package io.ringsql.storage.schema;

import io.ringsql.storage.error.SqlState;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;

/** Makes, replaces or drops a view that is not materialized. */
public sealed interface SavedViewChange extends SchemaChange {
  record Create(SavedView view, boolean orReplace) implements SavedViewChange {
    @Override
    public String keyspace() {
      return view.keyspace();
    }

    @Override
    public Schema applyTo(Schema schema) {
      Keyspace owner = schema.keyspace(view.keyspace());
      SavedView old = owner.savedViews().get(view.name());
      if (orReplace && old != null) {
        checkKeepsColumns(old);
        checkNoCycle(schema);
      } else if (orReplace && owner.hasRelation(view.name())) {
        throw SqlState.WRONG_OBJECT_TYPE.error(
            "%s is no view, so a view cannot replace it", view.qualifiedName());
      } else {
        owner.checkNameIsFree(view.name());
      }
      schema.checkSources(view);
      return view.equals(old) ? schema : schema.with(owner.with(view));
    }

    private void checkKeepsColumns(SavedView old) {
      for (int i = 0; i < old.columns().size(); i++) {
        NewColumn kept = old.columns().get(i);
        NewColumn given = i < view.columns().size() ? view.columns().get(i) : null;
        if (given == null
            || !given.name().equals(kept.name())
            || !given.type().cqlName().equals(kept.type().cqlName())) {
          throw SqlState.INVALID_DEFINITION.error(
              "Column %d of view %s must stay '%s' of type %s. OR REPLACE can only add columns at the end",
              i + 1, view.qualifiedName(), kept.name(), kept.type().cqlName());
        }
      }
    }

    private void checkNoCycle(Schema schema) {
      List<SavedView> used = new ArrayList<>();
      view.addAfterSources(schema.definitions().toList(), new HashSet<>(), used);
      if (used.stream().anyMatch(each -> each.uses(view))) {
        throw SqlState.INVALID_DEFINITION.error(
            "View %s cannot use itself, directly or through other views", view.qualifiedName());
      }
    }
  }

  record Drop(String keyspace, String name, boolean ifExists) implements SavedViewChange {
    @Override
    public Schema applyTo(Schema schema) {
      if (schema.findSavedView(keyspace, name).isPresent()) {
        schema.refuseIfUsed(keyspace, name, "dropped");
        return schema.with(schema.keyspace(keyspace).withoutSavedView(name));
      }
      Table table = schema.findRelation(keyspace, name).orElse(null);
      if (table != null) {
        throw SqlState.WRONG_OBJECT_TYPE.error(
            "%s holds rows. Use DROP %s",
            table.qualifiedName(),
            table.view() == null && table.kind() != Table.Kind.SUMMARY
                ? "TABLE"
                : "MATERIALIZED VIEW");
      } else if (!ifExists) {
        throw SqlState.NO_SUCH_TABLE.error("View %s.%s does not exist", keyspace, name);
      }
      return schema;
    }
  }
}
