package io.ringsql.storage.node.simulation;

import static io.ringsql.storage.node.simulation.Timeline.MILLI;

import io.ringsql.storage.Store;
import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.Slice;
import io.ringsql.storage.read.Filter;
import io.ringsql.storage.read.Page;
import io.ringsql.storage.read.Pages;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Index;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.schema.TableColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Reads and commits through the real client, one request at a time, and checks each answer. */
final class ReadingClient implements AutoCloseable {
  private static final List<Integer> EVERY_PLACE =
      IntStream.range(0, Model.PARTITIONS * Model.POSITIONS).boxed().toList();

  private final SimulatedCluster cluster;
  private final Timeline time;
  private final Model model;
  private final Bags bags;
  private final Batches batches;
  private final Table table;
  private final SimulatedClient caller;
  private final Store store;
  private long reads;
  private long increments;

  ReadingClient(SimulatedCluster cluster, Model model, Bags bags, Batches batches) {
    this.cluster = cluster;
    this.bags = bags;
    this.batches = batches;
    this.model = model;
    time = cluster.time();
    table = cluster.rows();
    caller = new SimulatedClient(time, cluster.outsider());
    store = cluster.client(caller);
  }

  long reads() {
    return reads;
  }

  long increments() {
    return increments;
  }

  boolean isDone() {
    return caller.isDone();
  }

  /** Goes on until the faults stop. Scans repair so much that some readers make none. */
  void start() {
    List<Runnable> requests =
        new ArrayList<>(List.of(this::readRow, this::readPartition, this::increment));
    if (time.chance(0.4)) {
      requests.add(this::scan);
      requests.add(() -> time.oneOf(List.<Runnable>of(this::scan, this::lookUp)).run());
    } else if (time.chance(0.4)) {
      requests.addAll(Collections.nCopies(10, this::increment));
    }
    repeat(requests);
  }

  /** Sends batches, and reads them and the bags, until the faults stop. */
  void startBatches() {
    Runnable send = () -> batches.send(store);
    Runnable readBags = () -> bags.read(this::readFields);
    repeat(List.of(send, send, () -> batches.read(this::readFields), readBags, readBags));
  }

  private void repeat(List<Runnable> requests) {
    caller.start(
        () -> {
          while (!cluster.conditions().isCalm()) {
            try {
              time.oneOf(requests).run();
            } catch (RingSqlException e) {
              time.note("A request ends with " + WritingClient.expected(e));
            }
            caller.sleep(time.between(0, 300 * MILLI));
          }
        });
  }

  /** Reads everything once, and increments each counter. None of that may fail. */
  void startLastRound() {
    caller.start(
        () -> {
          check(ReadRequest.of(table, Source.everything()), EVERY_PLACE, row -> true);
          IntStream.range(0, Model.COUNTERS).forEach(this::increment);
          bags.readAll(this::readFields);
          batches.checkWhole(this::readFields);
        });
  }

  @Override
  public void close() {
    caller.close();
  }

  private void readRow() {
    int partition = time.below(Model.PARTITIONS);
    int position = time.below(Model.POSITIONS);
    Source row = Source.partition(Row.key(table, partition), Slice.of(List.of(position)));
    check(ReadRequest.of(table, row), List.of(Model.place(partition, position)), any -> true);
  }

  private void readPartition() {
    int partition = time.below(Model.PARTITIONS);
    boolean reversed = time.chance(0.5);
    List<Integer> places = new ArrayList<>(Model.places(partition));
    if (reversed) {
      Collections.reverse(places);
    }
    Source all = Source.partition(Row.key(table, partition), Slice.ALL);
    checkNarrowed(ReadRequest.of(table, all).withReversed(reversed), places, 2);
  }

  private void scan() {
    checkNarrowed(ReadRequest.of(table, Source.everything()), EVERY_PLACE, 20);
  }

  private void lookUp() {
    int tag = time.below(WritingClient.TAGS);
    Index index =
        store.schema().keyspace(table.keyspace()).indexesOf(table.name()).iterator().next();
    check(
        ReadRequest.of(table, new Source.Indexed(index, List.of(tag)))
            .withPageRows(2 + time.below(10)),
        EVERY_PLACE,
        row -> row.tag() == tag);
  }

  /** Gives a read short pages, and perhaps a filter and a limit. */
  private void checkNarrowed(ReadRequest request, List<Integer> places, int maxRows) {
    int unwanted = time.below(2 * WritingClient.TAGS);
    long limit = time.chance(0.5) ? ReadRequest.UNLIMITED : 1 + time.below(maxRows);
    check(
        request
            .withFilter(
                new Filter.Comparison(table.column("tag"), Filter.Relation.NOT_EQUAL, unwanted))
            .withLimits(ReadRequest.UNLIMITED, limit)
            .withPageRows(1 + time.below(maxRows)),
        places,
        row -> row.tag() != unwanted);
  }

  /** Takes the places that the read covers, which within one partition are in its order. */
  private void check(ReadRequest request, List<Integer> places, Predicate<Row> filter) {
    long[] floors = model.floors();
    List<Row> rows = read(request);
    Map<Integer, Row> unchecked = Model.byPlace(rows);
    boolean full = rows.size() == request.limit();
    boolean inOrder = request.source() instanceof Source.Partitions;
    for (int place : places) {
      boolean passed = !full || (inOrder && !unchecked.isEmpty());
      Row found = unchecked.remove(place);
      if (found != null || passed) {
        Register register = model.register(place);
        Register.Version version = register.explain("A read", floors[place], filter, found);
        // Replicas that all leave a row out of an index's answer do not compare their versions.
        if (found != null || !(request.source() instanceof Source.Indexed)) {
          register.show(version, found != null);
        }
      }
    }
    if (!unchecked.isEmpty() || rows.size() > request.limit()) {
      throw new AssertionError(request + " returned " + rows);
    }
  }

  private void increment() {
    increment(time.below(Model.COUNTERS));
  }

  private void increment(int partition) {
    Table counters = cluster.counters();
    Counter counter = model.counter(partition);
    int floor = counter.floor();
    List<Row> rows =
        read(ReadRequest.of(counters, Source.partition(Row.key(counters, partition), Slice.ALL)));
    Row before = rows.isEmpty() ? null : rows.get(0);
    counter.explain("a read", floor, before);
    rows.forEach(counter::show);

    Row after =
        new Row(
            partition, 0, before == null ? 1 : before.value() + 1, time.below(Integer.MAX_VALUE));
    Map<TableColumn, Object> expected =
        before == null ? null : Map.of(counters.column("value"), before.value());
    floor = counter.floor();
    counter.begin(after);
    time.note("Incrementing to " + after);
    try {
      if (store.commit(
          Sandbox.conditional(after.insert(counters, 0), List.of(0), expected),
          WritingClient.QUORUM)) {
        time.note("Applied " + after);
        counter.applied(after, floor);
        increments++;
      } else {
        counter.outrun(after);
      }
    } catch (RingSqlException e) {
      if (e.state() != SqlState.OUTCOME_UNKNOWN) {
        counter.refuse(after);
      }
      throw e;
    }
  }

  private List<Row> read(ReadRequest request) {
    return Row.of(readFields(request));
  }

  private List<Object[]> readFields(ReadRequest request) {
    long began = time.now();
    List<Object[]> rows = new ArrayList<>();
    try (Pages pages = store.read(request, WritingClient.QUORUM)) {
      for (Page page = pages.next(); page != null; page = pages.next()) {
        rows.addAll(page.rows());
      }
    }
    reads++;
    time.note(
        "A read of "
            + request.table().name()
            + " from "
            + began / MILLI
            + " returns "
            + Arrays.deepToString(rows.toArray()));
    return rows;
  }
}
