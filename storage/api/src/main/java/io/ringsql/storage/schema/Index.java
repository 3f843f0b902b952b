package io.ringsql.storage.schema;

/**
 * Finds a table's rows by the value of one column. It belongs to the keyspace rather than to the
 * {@link Table} value, so making or dropping one disturbs no statement that is running.
 *
 * @param id names the index's stored entries, and is never given out twice
 */
public record Index(long id, String name, String table, String column) {
  /** Returns the name of an index that is not given one. */
  public static String defaultName(String table, String column) {
    return table + "_" + column + "_idx";
  }
}
