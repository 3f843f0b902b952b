package io.ringsql.testing.backup;

import io.ringsql.storage.Admin;
import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.Store;
import io.ringsql.storage.read.Filter;
import io.ringsql.storage.read.Pages;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.RowProbe;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Replication;
import io.ringsql.storage.schema.Schema;
import io.ringsql.storage.schema.SchemaChange;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.write.ConditionalWrite;
import io.ringsql.storage.write.Mutation;
import io.ringsql.storage.write.WriteClock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A real store, in which a test overrides the call that is to go wrong. */
public class ForwardingStore implements Store {
  private final Store store;

  protected ForwardingStore(Store store) {
    this.store = store;
  }

  @Override
  public Schema schema() {
    return store.schema();
  }

  @Override
  public Schema refreshSchema(Duration timeout) {
    return store.refreshSchema(timeout);
  }

  @Override
  public List<String> changeSchema(SchemaChange change, Duration timeout) {
    return store.changeSchema(change, timeout);
  }

  @Override
  public boolean evaluates(Table table, Source source, Filter filter) {
    return store.evaluates(table, source, filter);
  }

  @Override
  public boolean showsMarkers() {
    return store.showsMarkers();
  }

  @Override
  public List<Long> rowEnds(Table table, List<RowProbe> rows, RequestOptions options) {
    return store.rowEnds(table, rows, options);
  }

  @Override
  public Replication replicationFor(int factor) {
    return store.replicationFor(factor);
  }

  @Override
  public List<String> unlistedIndexes(Table table) {
    return store.unlistedIndexes(table);
  }

  @Override
  public boolean aggregates() {
    return store.aggregates();
  }

  @Override
  public WriteClock clock() {
    return store.clock();
  }

  @Override
  public Pages read(ReadRequest request, RequestOptions options) {
    return store.read(request, options);
  }

  @Override
  public CompletableFuture<Void> write(List<Mutation> mutations, RequestOptions options) {
    return store.write(mutations, options);
  }

  @Override
  public boolean compareAndSet(ConditionalWrite write, RequestOptions options) {
    return store.compareAndSet(write, options);
  }

  @Override
  public Optional<Admin> admin() {
    return store.admin();
  }

  @Override
  public void close() {
    store.close();
  }
}
