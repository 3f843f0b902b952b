package io.ringsql.storage.local.disk;

import io.ringsql.storage.local.format.Span;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;

/** An iterator that stays in a span, and so never steps over removed keys outside it. */
final class BoundedIterator implements AutoCloseable {
  private final Slice lowerBound;
  private final Slice upperBound;
  private final ReadOptions options;
  private final RocksIterator iterator;

  BoundedIterator(FolderDatabase.Handles handles, ColumnFamilyHandle family, Span span) {
    this(handles, family, span, new ReadOptions());
  }

  /** Reads as {@code like} says, which may name a snapshot. */
  BoundedIterator(
      FolderDatabase.Handles handles, ColumnFamilyHandle family, ReadOptions like, Span span) {
    this(handles, family, span, new ReadOptions(like));
  }

  private BoundedIterator(
      FolderDatabase.Handles handles, ColumnFamilyHandle family, Span span, ReadOptions own) {
    lowerBound = new Slice(span.start());
    upperBound = new Slice(span.end());
    options = own.setIterateLowerBound(lowerBound).setIterateUpperBound(upperBound);
    iterator = handles.rocks().newIterator(family, options);
  }

  static boolean findsKey(FolderDatabase.Handles handles, ColumnFamilyHandle family, Span span)
      throws RocksDBException {
    try (BoundedIterator keys = new BoundedIterator(handles, family, span)) {
      keys.iterator.seekToFirst();
      keys.iterator.status();
      return keys.iterator.isValid();
    }
  }

  RocksIterator get() {
    return iterator;
  }

  @Override
  public void close() {
    iterator.close();
    options.close();
    lowerBound.close();
    upperBound.close();
  }
}
