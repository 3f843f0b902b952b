package io.ringsql.adapter.analyze.pgcatalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Gives each of the users' objects an OID, which is a hash of its kind and name. No id that a store
 * keeps would do: TRUNCATE changes a table's, and on Cassandra each client has its own.
 *
 * <p>If a number is taken, the object gets the next one that is free. All who ask for the objects
 * of a schema in the same order thus agree.
 */
final class Oids {
  /** As in PostgreSQL, lower ones are those of what is built in. */
  static final int FIRST = 16_384;

  private final Map<List<String>, Integer> given = new HashMap<>();
  private final Set<Integer> taken = new HashSet<>();

  /** Returns the same number each time for the same path. */
  synchronized int of(String... path) {
    return given.computeIfAbsent(List.of(path), this::next);
  }

  private int next(List<String> path) {
    Hasher hasher = Hashing.murmur3_32_fixed().newHasher();
    path.forEach(part -> hasher.putInt(part.length()).putString(part, UTF_8));
    int oid = FIRST + Math.floorMod(hasher.hash().asInt(), Integer.MAX_VALUE - FIRST);
    while (!taken.add(oid)) {
      oid = oid == Integer.MAX_VALUE ? FIRST : oid + 1;
    }
    return oid;
  }
}
