package io.ringsql.adapter.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.adapter.analyze.ddl.DefinitionReader;
import io.ringsql.adapter.parse.StatementParser;
import io.ringsql.adapter.parse.statement.Definition;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.SchemaChange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IndexDefinitionTest {
  private final DefinitionReader reader = new DefinitionReader("shop");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE INDEX ON Item (Size)",
        "CREATE INDEX item_size_idx ON shop.item (size) USING 'SAI'",
        "CREATE CUSTOM INDEX ON item (size) USING 'StorageAttachedIndex'",
        "CREATE CUSTOM INDEX ON item (size)"
            + " USING 'org.apache.cassandra.index.sai.StorageAttachedIndex'"
      })
  void eachSpellingMakesTheSameIndex(String sql) {
    assertThat(read(sql))
        .isEqualTo(new SchemaChange.CreateIndex("shop", "item_size_idx", "item", "size", false));
    assertThat(reader.warnings()).isEmpty();
  }

  @Test
  void anotherKindAndOptionsAreReportedAsNotKept() {
    assertThat(
            read(
                "CREATE CUSTOM INDEX IF NOT EXISTS sizes ON depot.item (size) USING 'SASIIndex'"
                    + " WITH OPTIONS = {'case_sensitive': false}"))
        .isEqualTo(new SchemaChange.CreateIndex("depot", "sizes", "item", "size", true));
    assertThat(reader.warnings().toString()).contains("SASIIndex", "case_sensitive");
  }

  @Test
  void anIndexIsDroppedFromItsKeyspace() {
    assertThat(read("DROP INDEX sizes"))
        .isEqualTo(new SchemaChange.DropIndex("shop", "sizes", false));
    assertThat(read("DROP INDEX IF EXISTS depot.sizes"))
        .isEqualTo(new SchemaChange.DropIndex("depot", "sizes", true));
  }

  @Test
  void otherFormsAreRefusedByName() {
    SessionFixture.assertFails(
        SqlState.UNSUPPORTED, "one column", () -> read("CREATE INDEX ON item (a, b)"));
    SessionFixture.assertFails(
        SqlState.UNSUPPORTED, "UNIQUE", () -> read("CREATE UNIQUE INDEX ON item (a)"));
    SessionFixture.assertFails(SqlState.SYNTAX_ERROR, "Syntax", () -> read("CREATE INDEX ON item"));
  }

  private SchemaChange read(String sql) {
    return reader.read((Definition) StatementParser.parse(sql));
  }
}
