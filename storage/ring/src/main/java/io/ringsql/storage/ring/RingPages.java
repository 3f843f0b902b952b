package io.ringsql.storage.ring;

import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.read.Page;
import io.ringsql.storage.read.Pages;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.ring.metadata.Metadata;
import io.ringsql.storage.ring.placement.Address;
import io.ringsql.storage.ring.placement.Ownership;
import io.ringsql.storage.ring.protocol.PageCodec;
import io.ringsql.storage.ring.protocol.ReadCodec;
import io.ringsql.storage.ring.protocol.Request;
import io.ringsql.storage.ring.protocol.Response;
import io.ringsql.storage.ring.transport.Quorum;
import io.ringsql.storage.ring.transport.QuorumCall;
import io.ringsql.storage.vector.RowBatch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A read of a ring, split into {@link ReadPart}s that are paged in parallel.
 *
 * <p>Each running part has one page in flight or waiting, still encoded. If memory is short, only
 * one part runs. A read without a limit returns pages as they arrive. A read with a limit returns
 * the parts in order, so that it is repeatable, and runs more parts at once as the earlier ones
 * turn out to have too few rows.
 *
 * <p>All decisions are made by the thread that pulls pages. Other threads only wake it.
 */
final class RingPages implements Pages {
  private static final int MAX_RUNNING = 6;
  private static final byte[] START = {};

  /** A part, and how far it has been read. */
  @SuppressWarnings("ArrayRecordComponent") // The position is handed on, never compared.
  private record Cursor(ReadPart part, long epoch, byte[] position) {}

  private record Fetch(Cursor cursor, CompletableFuture<QuorumCall.Result> result) {}

  private final RingView ring;
  private final ReadRequest request;
  private final RequestOptions options;
  private final boolean columnar;
  private final boolean ordered;
  private final Deque<Cursor> waiting = new ArrayDeque<>(2);
  private final List<Fetch> running = new ArrayList<>(MAX_RUNNING);
  private final Set<Address> asked = new CopyOnWriteArraySet<>();

  private long remaining;
  private int width;
  private long maxPage;
  private boolean started;
  private @Nullable RingSqlException failure;
  private volatile @Nullable Thread reader;
  private volatile boolean closed;

  RingPages(RingView ring, ReadRequest request, RequestOptions options) {
    this.ring = ring;
    this.columnar = ring.metadata().format() >= Metadata.COLUMNAR_FORMAT;
    this.request =
        request.keyFilters().isEmpty()
            ? request
            : request.withKeyFilters(columnar ? ReadCodec.keyFiltersToSend(request) : List.of());
    this.options = options;
    this.ordered = request.limit() != ReadRequest.UNLIMITED;
    this.remaining = request.partitionLimit() <= 0 ? 0 : request.limit();
    this.width = ordered ? 1 : MAX_RUNNING;
    planAll();
    launch();
  }

  @Override
  public @Nullable Page next() {
    if (failure != null) {
      throw failure;
    }
    try {
      while (remaining > 0 && !running.isEmpty()) {
        Page page = take(awaitFetch());
        if (page != null) {
          return page;
        }
      }
      return null;
    } catch (RingSqlException e) {
      failure = e;
      throw e;
    }
  }

  @Override
  public Set<String> nodesAsked() {
    Object[] nodes = asked.toArray();
    String[] names = new String[nodes.length];
    Arrays.setAll(names, i -> nodes[i].toString());
    return Set.of(names);
  }

  /** Nodes keep no state between pages, so closing sends them nothing. */
  @Override
  public void close() {
    closed = true;
    LockSupport.unpark(reader);
  }

  private void planAll() {
    waiting.addAll(plan(request.source(), START, ordered ? 1 : MAX_RUNNING));
  }

  private List<Cursor> plan(Source source, byte[] position, int wantedParts) {
    Metadata metadata = ring.metadata();
    request.checkCurrentIn(metadata.schema());
    Ownership ownership = metadata.ownership(request.table().keyspace());
    List<Cursor> cursors = new ArrayList<>();
    for (ReadPart part : ReadPart.split(source, ownership, wantedParts)) {
      cursors.add(new Cursor(part, metadata.epoch(), position));
    }
    return cursors;
  }

  private void launch() {
    while (remaining > 0 && running.size() < width && !waiting.isEmpty() && hasRoom()) {
      running.add(fetch(waiting.removeFirst()));
    }
  }

  /** The pages that are on their way are not counted yet. */
  private boolean hasRoom() {
    return running.isEmpty() || options.memory().canSpare(maxPage * (running.size() + 1));
  }

  private Fetch fetch(Cursor cursor) {
    byte[] query = ReadCodec.encode(request.withSource(cursor.part.source()));
    Request read =
        new Request.Read(cursor.epoch, options.consistency(), query, cursor.position, columnar);
    CompletableFuture<QuorumCall.Result> result =
        ring.askOne(cursor.part.coordinators(), read, ring.deadline(options.timeout()))
            .thenApply(this::counted);
    var unused = result.whenComplete((answer, noMemory) -> LockSupport.unpark(reader));
    return new Fetch(cursor, result);
  }

  private QuorumCall.Result counted(QuorumCall.Result result) {
    options.memory().reserve(bytes(result));
    return result;
  }

  private static long bytes(QuorumCall.Result result) {
    return result.answer() instanceof Response.Rows rows ? rows.fields().length : 0;
  }

  /** Returns the index of a finished fetch whose turn it is. The transport ends each in time. */
  private int awaitFetch() {
    reader = Thread.currentThread();
    try {
      while (!closed && !Thread.currentThread().isInterrupted()) {
        for (int i = 0; i < (ordered ? 1 : running.size()); i++) {
          if (running.get(i).result.isDone()) {
            return i;
          }
        }
        LockSupport.park(this);
      }
      throw SqlState.CANCELLED.error("The read was cancelled");
    } finally {
      reader = null;
    }
  }

  /** Returns a finished fetch's page, or null if its part had to be planned anew. */
  private @Nullable Page take(int index) {
    Fetch fetch = running.remove(index);
    QuorumCall.Result result = RingView.await(fetch.result);
    options.memory().release(bytes(result));
    maxPage = Math.max(maxPage, bytes(result));
    Response answer = result.answer();
    if (answer == null) {
      checkMoved(fetch, result);
    } else if (answer instanceof Response.Stale stale) {
      ring.adopt(stale.metadata());
    } else {
      return advance(fetch.cursor, answer.as(Response.Rows.class));
    }
    replan(fetch);
    return null;
  }

  private Page advance(Cursor cursor, Response.Rows rows) {
    started = true;
    asked.addAll(rows.asked());
    int count = (int) Math.min(rows.count(), remaining);
    if (ordered) {
      remaining -= count;
    }
    if (rows.next().length == 0) {
      width = Math.min(MAX_RUNNING, 2 * width);
    } else if (remaining > 0) {
      Cursor next = new Cursor(cursor.part, cursor.epoch, rows.next());
      if (ordered) {
        running.add(0, fetch(next));
      } else {
        waiting.addFirst(next);
      }
    }
    launch();
    RowBatch page = PageCodec.decode(rows.fields(), rows.count(), request.selectors(), columnar);
    return new Page(page.slice(0, count), rows.examined());
  }

  /** No replica answered. Fails, unless newer metadata may name other replicas. */
  private void checkMoved(Fetch fetch, QuorumCall.Result result) {
    if (result.timedOut()) {
      throw RingView.noAnswer(result);
    }
    Optional<RingSqlException> unreachable =
        RingView.await(ring.checkReachable(ring.deadline(options.timeout())));
    if (unreachable.isPresent()) {
      throw unreachable.get();
    }
    if (ring.metadata().epoch() == fetch.cursor.epoch) {
      throw Quorum.unavailable(options.consistency(), fetch.cursor.part.replicas(), result);
    }
  }

  /** Plans every unread part under the newest metadata, keeping their order and positions. */
  private void replan(Fetch stale) {
    List<Cursor> unread = new ArrayList<>(List.of(stale.cursor));
    for (Fetch dropped : running) {
      unread.add(dropped.cursor);
      var unused = dropped.result.thenAccept(result -> options.memory().release(bytes(result)));
    }
    unread.addAll(waiting);
    running.clear();
    waiting.clear();
    if (started) {
      unread.forEach(cursor -> waiting.addAll(plan(cursor.part.source(), cursor.position, 1)));
    } else {
      planAll();
    }
    launch();
  }
}
