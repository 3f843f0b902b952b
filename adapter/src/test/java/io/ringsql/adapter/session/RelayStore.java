package io.ringsql.adapter.session;

import io.ringsql.storage.Admin;
import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.Store;
import io.ringsql.storage.read.Filter;
import io.ringsql.storage.read.Pages;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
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

/** Passes every call to a real store. A test overrides those that it counts, delays or fails. */
class RelayStore implements Store {
  private final Store store;

  RelayStore(Store store) {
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
