package io.ringsql.server.csv;

/** Watches a column whose fields have two readings, until one of them rules a reading out. */
interface ColumnDoubt {
  void see(String field, long line);

  /** Refuses the file if both readings are left. */
  void checkSettled(CsvFile file);
}
