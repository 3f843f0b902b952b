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

/**
 * Lists the first partitions of a token range and reads each by its key, where a scan could not
 * stop at a partition's limit. If there are more, a {@link ProbeStep} finds whether they are so
 * short that scanning them is cheaper.
 *
 * @param pagingState where to go on, if the pages so far were empty
 */
record FirstKeysStep(ScanState scan, TokenRange tokens, @Nullable ByteBuffer pagingState)
    implements ReadStep {
  private static final int MAX_KEYS = 512;

  @Override
  public Query query() {
    Cql cql = Selects.partitionKeysAndTokens(scan.request().table(), tokens);
    return new Query(cql, pagingState, MAX_KEYS, false, OptionalLong.of(tokens.last()));
  }

  @Override
  public boolean listsKeys() {
    return true;
  }

  @Override
  public Progress advance(List<Row> keys, @Nullable ByteBuffer nextPage) {
    if (keys.isEmpty()) {
      return new Progress(
          List.of(),
          0,
          nextPage == null ? List.of() : List.of(new FirstKeysStep(scan, tokens, nextPage)));
    }
    long reached = CqlSelection.token(keys.get(keys.size() - 1));
    List<ReadStep> next = new ArrayList<>();
    for (Row row : keys) {
      // Another key with the last token may follow on the next page.
      if (nextPage == null || CqlSelection.token(row) != reached) {
        List<ByteBuffer> key = CqlSelection.bytes(row, 0, row.size() - 1);
        next.addAll(PartitionStep.first(scan.request(), scan.selection(), key, scan.slices()));
      }
    }
    if (nextPage != null) {
      next.add(new KeysStep(scan, new TokenRange(reached - 1, reached), null));
    }
    if (nextPage != null && reached < tokens.last()) {
      next.add(new ProbeStep(scan, new TokenRange(reached, tokens.last()), true));
    }
    return new Progress(List.of(), 0, next);
  }
}
