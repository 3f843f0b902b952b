package io.ringsql.server.csv;

import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.ringsql.adapter.value.ValueText;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.schema.Column;
import io.ringsql.storage.schema.Table;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds two rows of a file with one primary key, of which the table would keep only the last. It
 * holds just a hash of each key, and reads the file again only where two hashes are equal.
 */
final class RepeatedKeys {
  private final Table table;
  private final CsvSource source;
  private final List<Column> keyColumns;
  private long[] hashes = new long[1024];
  private int count;

  RepeatedKeys(Table table, CsvSource source) {
    this.table = table;
    this.source = source;
    this.keyColumns = table.primaryKey();
  }

  void add(List<Object> key) {
    if (count == hashes.length) {
      hashes = Arrays.copyOf(hashes, count + count / 2);
    }
    hashes[count++] = hash(key);
  }

  void checkNone() {
    Arrays.sort(hashes, 0, count);
    for (int i = 1; i < count; i++) {
      if (hashes[i] == hashes[i - 1]) {
        checkKeysWith(hashes[i]);
      }
    }
  }

  private void checkKeysWith(long suspect) {
    Map<List<Object>, Long> lines = new HashMap<>();
    try (TableRows rows = new TableRows(table, source)) {
      for (List<@Nullable Object> row = rows.next(); row != null; row = rows.next()) {
        List<Object> key = rows.key(row);
        Long earlier = hash(key) == suspect ? lines.putIfAbsent(key, rows.line()) : null;
        if (earlier != null) {
          throw SqlState.INVALID_DATA.error(
              "%s, line %d: the primary key (%s) is also on line %d. With --last-wins, the later row replaces the earlier",
              source.name(),
              rows.line(),
              key.stream().map(ValueText::excerpt).collect(joining(", ")),
              earlier);
        }
      }
    }
  }

  private long hash(List<Object> key) {
    Hasher hasher = Hashing.murmur3_128().newHasher();
    for (int i = 0; i < key.size(); i++) {
      byte[] bytes = keyColumns.get(i).type().encode(key.get(i));
      hasher.putInt(bytes.length).putBytes(bytes);
    }
    return hasher.hash().asLong();
  }
}
