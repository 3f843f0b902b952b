package io.ringsql.adapter.execute.hash;

import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.spill.SpillFile;
import io.ringsql.adapter.execute.spill.SpillSpace;
import io.ringsql.storage.vector.RowBatch;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Rows that wait in temporary files, divided by key so that each file can be dealt with alone. */
public final class HashPartitions implements AutoCloseable {
  public static final int COUNT = 16;

  /** Rows that have not come apart after so many divisions never will. */
  public static final int MAX_DEPTH = 8;

  private final List<SpillFile> files;
  private final int depth;

  /** {@code depth} is how often these rows have been divided before. */
  public HashPartitions(SpillSpace space, int depth) {
    this.files =
        Stream.generate(() -> space.newFile(SpillSpace.Purpose.HASHING)).limit(COUNT).toList();
    this.depth = depth;
  }

  /** {@code keys} has a row for each of {@code rows}. */
  public void add(RowBatch rows, RowBatch keys) {
    int[][] parts = KeyHash.split(keys, COUNT, depth);
    for (int i = 0; i < COUNT; i++) {
      if (parts[i].length > 0) {
        files.get(i).add(rows.select(parts[i]));
      }
    }
  }

  /** Empties the files' buffers, once all rows are added. */
  public void flush() {
    files.forEach(SpillFile::flush);
  }

  /** Returns the files, once all rows are added. The caller may close each when it has read it. */
  public List<SpillFile> files() {
    flush();
    return files;
  }

  /** Returns what {@code process} makes of the rows of each file that has any, in turn. */
  public BatchCursor each(UnaryOperator<BatchCursor> process) {
    Iterable<SpillFile> used = Iterables.filter(files(), file -> file.rows() > 0);
    return BatchCursor.concat(
            Iterators.transform(
                used.iterator(), file -> process.apply(file.read().onEnd(file::close))))
        .onEnd(this::close);
  }

  @Override
  public void close() {
    files.forEach(SpillFile::close);
  }
}
