package io.ringsql.storage.cassandra.read;

import com.datastax.oss.driver.api.core.cql.Row;
import io.ringsql.storage.cassandra.cql.Cql;
import io.ringsql.storage.cassandra.cql.Selects;
import io.ringsql.storage.key.TokenRange;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Lists some partitions of a token range, so that each can be read by its key. */
record KeysStep(ScanState scan, TokenRange tokens, @Nullable ByteBuffer pagingState)
    implements ReadStep {
  private static final int MAX_KEYS = 16;

  @Override
  public Query query() {
    Cql cql = Selects.partitionKeys(scan.request().table(), tokens);
    return new Query(cql, pagingState, MAX_KEYS, false, OptionalLong.of(tokens.last()));
  }

  @Override
  public boolean listsKeys() {
    return true;
  }

  @Override
  public Progress advance(List<Row> keys, @Nullable ByteBuffer nextPage) {
    List<ReadStep> next = new ArrayList<>();
    for (Row row : keys) {
      List<ByteBuffer> key = CqlSelection.bytes(row, 0, row.size());
      next.addAll(PartitionStep.first(scan.request(), scan.selection(), key, scan.slices()));
    }
    if (nextPage != null) {
      next.add(new KeysStep(scan, tokens, nextPage));
    }
    return new Progress(List.of(), 0, next);
  }
}
