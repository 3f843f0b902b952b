package io.ringsql.storage.contract;

import static io.ringsql.storage.Failures.assertFails;
import static io.ringsql.storage.contract.Sandbox.insert;
import static io.ringsql.storage.contract.Sandbox.put;
import static io.ringsql.storage.contract.Sandbox.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.ScalarType;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What schema changes do to a store and its rows. */
public interface SchemaContract {
  Sandbox sandbox();

  @Test
  default void wrongSchemaChangeFailsAndChangesNothing() {
    Sandbox box = sandbox();
    Table table = box.createEvents();

    assertFails(SqlState.DUPLICATE_TABLE, box::createEvents);
    assertFails(
        SqlState.NO_SUCH_TABLE,
        () -> box.change(new SchemaChange.DropTable(box.keyspace(), "missing", false)));
    box.change(new SchemaChange.CreateTable(table, true));

    assertThat(box.store().refreshSchema(Sandbox.TIMEOUT).keyspace(box.keyspace()).tables())
        .isEqualTo(Map.of("events", table));
  }

  @Test
  default void truncateRemovesRowsAndLetsOlderTimestampsIn() {
    Sandbox box = sandbox();
    box.write(insert(box.createEvents(), 9, "k", 1, "old", 1));

    box.change(new SchemaChange.Truncate(box.keyspace(), "events"));
    Table table = box.table("events");
    assertThat(box.readAll(table)).isEmpty();

    box.write(insert(table, 1, "k", 1, "new"));
    assertThat(box.readAll(table)).containsExactly(row("k", 1, "new", null));
  }

  @Test
  default void recreatedTableIsEmptyAndItsNeighbourKeepsItsRows() {
    Sandbox box = sandbox();
    Table events = box.createEvents();
    Table other = box.create(box.define("other").column("k", ScalarType.INT).partitionKey("k"));
    box.write(insert(events, 1, "k", 1), insert(other, 1, 7));

    box.change(new SchemaChange.DropTable(box.keyspace(), "events", false));

    assertThat(box.readAll(box.createEvents())).isEmpty();
    assertThat(box.readAll(other)).containsExactly(row(7));
  }

  @Test
  default void droppedColumnNeitherReturnsNorKeepsARowAlive() {
    Sandbox box = sandbox();
    Table before = box.createEvents();
    box.write(insert(before, 1, "k", 1, "gone", 5), put(before, false, 1, 0, "k", 2, "only"));

    box.change(new SchemaChange.DropColumns(box.keyspace(), "events", List.of("a"), false));
    SchemaChange.NewColumn again = new SchemaChange.NewColumn("a", ScalarType.TEXT);
    box.change(new SchemaChange.AddColumns(box.keyspace(), "events", List.of(again), false));

    Table after = box.table("events");
    ReadRequest all = ReadRequest.of(after, Source.everything());
    assertThat(box.read(all, "a")).singleElement().isNull();
    assertThat(box.read(all, "b")).containsExactly(5);
  }

  @Test
  default void requestForAnOutdatedTableHasNoEffect() {
    Sandbox box = sandbox();
    Table outdated = box.createEvents();
    box.change(new SchemaChange.DropColumns(box.keyspace(), "events", List.of("b"), false));

    assertFails(SqlState.SCHEMA_CHANGED, () -> box.write(insert(outdated, 1, "k", 1, "a", 1)));
    assertFails(SqlState.SCHEMA_CHANGED, () -> box.readAll(outdated));
    assertThat(box.readAll(box.table("events"))).isEmpty();
  }
}
