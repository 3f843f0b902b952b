package io.ringsql.storage.local.disk;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.local.replica.Scan;
import io.ringsql.storage.local.replica.Update;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.type.ScalarType;
import io.ringsql.storage.write.Mutation;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowsInMemoryTest {
  private static final Table DEFINITION =
      Table.builder("public", "t")
          .column("k", ScalarType.INT)
          .column("c", ScalarType.INT)
          .column("v", ScalarType.TEXT)
          .partitionKey("k")
          .clustering("c")
          .build();
  private static final Table TABLE =
      new SchemaChange.CreateTable(DEFINITION, false)
          .applyTo(Schema.initial())
          .table("public", "t");

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void onlyASmallRowThatNeedsNoDiskCounts(boolean withDeletion, @TempDir Path folder) {
    try (LocalData data = LocalData.open(folder, FolderKind.NODE)) {
      List<Mutation> writes = new ArrayList<>();
      writes.add(Sandbox.insert(TABLE, 1, 1, 1, "small"));
      writes.add(Sandbox.insert(TABLE, 1, 1, 2, "x".repeat(100_000)));
      writes.add(Sandbox.insert(TABLE, 1, 1, 3, "x".repeat(5_000)));
      writes.add(Sandbox.insert(TABLE, 1, 1, 6, "deleted"));
      if (withDeletion) {
        writes.add(Sandbox.delete(TABLE, 1, 1, Sandbox.between(5, 9)));
      }
      data.apply(Update.of(writes, Instant.EPOCH)).join();

      for (int c : new int[] {1, 3, 4, 6, 7}) {
        assertThat(data.readFromMemory(rows(c, c)).encode())
            .isEqualTo(data.read(rows(c, c), null, 100).encode());
      }
      assertThat(data.readFromMemory(rows(2, 2))).isNull();
      assertThat(data.readFromMemory(rows(0, 1))).isNull();
    }
    try (LocalData reopened = LocalData.open(folder, FolderKind.NODE)) {
      assertThat(reopened.readFromMemory(rows(1, 1))).isNull();
      reopened.read(rows(1, 1), null, 1);
      assertThat(reopened.readFromMemory(rows(1, 1))).isNotNull();
    }
  }

  private static Scan rows(int first, int last) {
    return Scan.of(Sandbox.partition(TABLE, 1, Sandbox.between(first, last)));
  }
}
