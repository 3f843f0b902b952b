package io.ringsql.storage;

import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.read.Filter;
import io.ringsql.storage.read.Pages;
import io.ringsql.storage.read.ReadPrices;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.RowProbe;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.read.TableSize;
import io.ringsql.storage.schema.Index;
import io.ringsql.storage.schema.Keyspace;
import io.ringsql.storage.schema.Replication;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.write.Commit;
import io.ringsql.storage.write.Mutation;
import io.ringsql.storage.write.RowLocks;
import io.ringsql.storage.write.WriteClock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * A partitioned wide-column store. One instance serves many threads.
 *
 * <p>Every failure is a {@link RingSqlException}. A request names its table by value. If that table
 * has since been dropped, truncated or altered, the request fails with {@link
 * SqlState#SCHEMA_CHANGED}, has had no effect, and {@link #schema()} then shows the change.
 */
public interface Store extends AutoCloseable {
  /** Returns the newest schema that this client has seen, without any I/O. */
  Schema schema();

  /** Returns a schema that includes every change completed before this call, by any client. */
  Schema refreshSchema(Duration timeout);

  /**
   * Returns a schema that shows every TRUNCATE completed before this call, by any client, and other
   * changes within moments. It may cost less than {@link #refreshSchema}.
   */
  default Schema schemaWithTruncations(Duration timeout) {
    return refreshSchema(timeout);
  }

  /**
   * Applies a change, and returns the store's warnings once it is usable and {@link #schema()}
   * shows it.
   */
  List<String> changeSchema(SchemaChange change, Duration timeout);

  /** Says whether a read of {@code source} may carry {@code filter}. If not, the caller filters. */
  default boolean evaluates(Table table, Source source, Filter filter) {
    return true;
  }

  /**
   * Says whether a read through an index of {@code table} may have {@linkplain
   * Source.Indexed#bounds bounds}. If not, the index finds only equal terms.
   */
  default boolean servesRanges(Table table, Index index) {
    return index.target() == Index.Target.VALUE;
  }

  /** Says whether a read may select partial aggregates. If not, the caller reads each row. */
  default boolean aggregates() {
    return true;
  }

  /**
   * Says whether a materialized view has rows of its own. If not, the caller reads its base table,
   * through {@link Keyspace#indexBehind}.
   */
  default boolean keepsViewRows(Table view) {
    return false;
  }

  /** Says whether a read shows a row's marker. If not, every row seems to have none. */
  default boolean showsMarkers() {
    return true;
  }

  /**
   * Returns when each row ends, in milliseconds since 1970, or 0 for never. Only a store that shows
   * no markers is asked, since a marker can keep a row alive after its cells.
   */
  default List<Long> rowEnds(Table table, List<RowProbe> rows, RequestOptions options) {
    throw SqlState.UNSUPPORTED.error("This store shows when a row ends by its marker");
  }

  /** Says whether a read shows the true write time and expiry of a value in several cells. */
  default boolean showsCollectionTimes() {
    return true;
  }

  /** Says whether this store would make an index that the schema allows, under its default name. */
  default boolean canIndex(Table table, TableColumn column) {
    return true;
  }

  /** Returns a reason for each part of a keyspace that this store's release cannot create. */
  default List<String> unsupportedIn(Keyspace keyspace) {
    return List.of();
  }

  /** Returns the columns of which this client's role reads masks in place of the stored values. */
  default List<TableColumn> maskedColumns(Table table, Duration timeout) {
    return List.of();
  }

  /** Returns the replication that fits this store, with up to {@code factor} copies in one site. */
  default Replication replicationFor(int factor) {
    return new Replication.Simple(factor);
  }

  /** Returns what stamps this client's writes. It follows the store's time, not the client's. */
  WriteClock clock();

  /**
   * Returns the locks of a store that only this process writes. Its writers take them, and {@link
   * #commit} takes its own. Without locks, plain writes meet by timestamp alone.
   */
  default Optional<RowLocks> locks() {
    return Optional.empty();
  }

  /**
   * Estimates a table's size. The work is bounded, whatever that size is: a sample of rows is read,
   * and a table that fits in it is counted. A materialized view without {@linkplain #keepsViewRows
   * rows of its own} is empty.
   */
  TableSize estimateSize(Table table, Duration timeout);

  default ReadPrices readPrices() {
    return ReadPrices.LOCAL;
  }

  /** Opens a read. The timeout applies to each page. */
  Pages read(ReadRequest request, RequestOptions options);

  /**
   * Writes the mutations, each atomically, and completes once all are durable at the consistency
   * level. A failure says whether they may have been applied. The caller bounds what is in flight.
   *
   * <p>A mutation that {@linkplain Mutation#readsFirst reads first} sees the earlier ones to its
   * partition. The changes within one mutation do not see each other, but additions all count.
   */
  CompletableFuture<Void> write(List<Mutation> mutations, RequestOptions options);

  /**
   * Applies a commit if its rows are as it expects, and says whether it did. If that cannot be
   * known, it fails as {@link SqlState#OUTCOME_UNKNOWN}, and the commit is still applied either
   * whole or not at all.
   */
  boolean commit(Commit commit, RequestOptions options);

  /**
   * Says whether one commit can have expectations in several partitions and still be applied whole.
   * If not, only a {@linkplain Commit#ofTransaction transaction's} may have them.
   */
  default boolean commitsAcrossPartitions() {
    return true;
  }

  /**
   * Says whether a large load is quicker in the order of its tokens. On a cluster that order would
   * keep all but a few nodes idle.
   */
  default boolean prefersTokenOrder() {
    return false;
  }

  /** Returns where the positions of sequences are kept. */
  default SequenceStore sequences() {
    return new SequenceRows(this);
  }

  /** Returns the view of nodes and placement, if this store has one. */
  Optional<Admin> admin();

  @Override
  void close();
}
