package io.ringsql.storage.cassandra.read;

import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.ExecutionInfo;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.metadata.Node;
import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.cassandra.request.BlockingWaits;
import io.ringsql.storage.cassandra.session.DriverFailures;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.read.Page;
import io.ringsql.storage.read.Pages;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.schema.Table;
import io.ringsql.storage.vector.RowBatch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Runs a read's steps, a few at a time, on the thread that pulls its pages. A step's successors
 * start as soon as its answer is taken, so they are under way while its rows are used.
 *
 * <p>Each answer is taken once, and says where its query goes on. So a request that the driver
 * sends again to another node can neither lose rows nor repeat them.
 */
final class StepPages implements Pages {
  private static final int BYTES_IN_FLIGHT = 8 * RowSize.PAGE_BYTES;

  /** What the driver's objects take for one value of an answer, besides its bytes. */
  private static final int HEAP_PER_VALUE = 80;

  /** At this page size, Cassandra spares itself a pager. */
  private static final int UNPAGED = Integer.MAX_VALUE;

  private record Running(
      ReadStep step, int rows, int nowInSeconds, CompletableFuture<AsyncResultSet> answer) {}

  private final CassandraReader reader;
  private final ReadRequest request;
  private final RequestOptions options;
  private final CqlSelection selection;
  private final int maxAtOnce;
  private final int asOf;
  private final boolean inOrder;
  private final PageLimit pageLimit = new PageLimit();
  private final Deque<ReadStep> waiting;
  private final Deque<Running> running = new ArrayDeque<>(1);
  private volatile Set<String> nodesAsked = Set.of();

  private List<Row> unread = List.of();

  /** The second from which the TTLs of the unread rows count. */
  private int unreadAt;

  private long examined;
  private long wanted;
  private int maxAnswer;

  /** The heap that the answer which was taken last is counted for. */
  private long heapTaken;

  /** Each node has system tables of its own, so a read of one stays with the first to answer. */
  private @Nullable Node onlyNode;

  private @Nullable RingSqlException failure;
  private volatile @Nullable CompletableFuture<AsyncResultSet> awaited;
  private volatile boolean closed;

  StepPages(
      CassandraReader reader,
      ReadRequest request,
      RequestOptions options,
      CqlSelection selection,
      List<ReadStep> steps,
      int maxAtOnce,
      int asOf) {
    this.asOf = asOf;
    this.reader = reader;
    this.request = request;
    this.options = options;
    this.selection = selection;
    this.maxAtOnce = maxAtOnce;
    this.inOrder =
        request.limit() != ReadRequest.UNLIMITED
            || (request.source() instanceof Source.Partitions named
                && named.partitions().size() == 1);
    this.waiting = new ArrayDeque<>(steps);
    this.wanted = request.limit();
    schedule(List.of());
  }

  @Override
  public @Nullable Page next() {
    if (failure != null) {
      throw failure;
    } else if (unread.isEmpty() && running.isEmpty()) {
      return null;
    }
    try {
      checkOpen();
      if (unread.isEmpty()) {
        take(running.remove());
      }
      return page();
    } catch (RingSqlException e) {
      failure = e;
      throw e;
    }
  }

  @Override
  public Set<String> nodesAsked() {
    return nodesAsked;
  }

  @Override
  public void close() {
    closed = true;
    CompletableFuture<AsyncResultSet> answer = awaited;
    if (answer != null && !answer.isDone()) {
      answer.completeExceptionally(cancelled());
    }
  }

  private Page page() {
    int count = Math.min(unread.size(), rowsInPage());
    RowBatch rows = selection.decode(unread.subList(0, count), request.keyFilters(), unreadAt);
    unread = count == unread.size() ? List.of() : unread.subList(count, unread.size());
    Page page = new Page(rows, examined);
    examined = 0;
    return page;
  }

  private void take(Running oldest) {
    AsyncResultSet answer;
    try {
      awaited = oldest.answer();
      checkOpen();
      answer = BlockingWaits.result(oldest.answer(), options.timeout());
    } catch (RingSqlException e) {
      ReadStep instead = insteadOf(oldest, e);
      if (instead == null) {
        reader.checkCurrent(request);
        throw e;
      }
      schedule(List.of(instead));
      return;
    }
    options.memory().release(heapTaken);
    heapTaken = heapOf(answer);
    if (request.table().kind() == Table.Kind.SUMMARY) {
      // A table that is being dropped may answer with a part of its rows.
      reader.checkCurrent(request);
    }
    List<Row> rows = new ArrayList<>(answer.remaining());
    answer.currentPage().forEach(rows::add);
    ExecutionInfo run = answer.getExecutionInfo();
    noteNode(run.getCoordinator());
    if (!oldest.step().listsKeys()) {
      if (!selection.fits(answer.getColumnDefinitions())) {
        reader.checkUnchanged(request.table(), options.timeout());
      }
      selection.checkOrder(rows);
      selection.rowSize().observe(rows.size(), run.getResponseSizeInBytes());
      maxAnswer = Math.max(maxAnswer, run.getResponseSizeInBytes());
    }

    pageLimit.noteSuccess();
    unreadAt = oldest.nowInSeconds();
    ReadStep.Progress progress = oldest.step().advance(rows, run.getPagingState());
    unread = progress.rows().subList(0, (int) Math.min(wanted, progress.rows().size()));
    examined = progress.examined() - (progress.rows().size() - (long) unread.size());
    wanted -= unread.size();
    schedule(progress.next());
  }

  /** Returns a step that may succeed where one has failed, if there is any. */
  private @Nullable ReadStep insteadOf(Running failed, RingSqlException failure) {
    ReadStep step = failed.step();
    int allowed = DriverFailures.pageSizeLimit(failure).orElse(failed.rows());
    if (failure.state() == SqlState.TIMEOUT) {
      return step.afterTimeout();
    } else if (step.namesOneRow()) {
      return null;
    } else if (allowed > 0 && allowed < failed.rows()) {
      reader.limitPageRows(allowed);
      return step;
    }
    return DriverFailures.isTooManyTombstones(failure.getCause()) && pageLimit.shrink(failed.rows())
        ? step
        : null;
  }

  /**
   * Under a limit, a step's successors come before all else, which makes the read repeatable. So
   * they do in a read of one partition, which keeps its order. Otherwise they queue behind the
   * steps that are running, so that all of those advance.
   */
  private void schedule(List<ReadStep> successors) {
    if (wanted == 0) {
      running.clear();
      return;
    }
    if (inOrder && !successors.isEmpty()) {
      // They are sent in their order, so that the first is answered first.
      Deque<Running> started = new ArrayDeque<>(successors.size());
      successors.forEach(step -> started.addFirst(start(step)));
      started.forEach(running::addFirst);
    } else {
      for (int i = successors.size() - 1; i >= 0; i--) {
        waiting.addFirst(successors.get(i));
      }
    }
    int answerBytes = maxAnswer == 0 ? RowSize.PAGE_BYTES : maxAnswer;
    int atOnce = Math.max(1, Math.min(maxAtOnce, BYTES_IN_FLIGHT / answerBytes));
    while (running.size() < atOnce && !waiting.isEmpty() && hasRoom(answerBytes)) {
      running.add(start(waiting.remove()));
    }
  }

  /** The answers that are on their way are not counted yet. */
  private boolean hasRoom(int answerBytes) {
    return running.isEmpty()
        || options.memory().canSpare(Math.max(heapTaken, answerBytes) * (running.size() + 1));
  }

  private AsyncResultSet counted(AsyncResultSet answer) {
    options.memory().reserve(heapOf(answer));
    return answer;
  }

  private static long heapOf(AsyncResultSet answer) {
    long values = (long) answer.remaining() * answer.getColumnDefinitions().size();
    return Math.max(0, answer.getExecutionInfo().getResponseSizeInBytes())
        + values * HEAP_PER_VALUE;
  }

  private Running start(ReadStep step) {
    ReadStep.Query query = step.query();
    long useful = query.exact() ? Math.min(wanted, query.maxRows()) : query.maxRows();
    useful = Math.min(useful, Math.min(pageLimit.rows(), reader.maxPageRows()));
    int now = selection.hasExpiry() ? reader.nowInSeconds() : asOf;
    int rows = step.namesOneRow() ? UNPAGED : (int) Math.min(useful, rowsToAskFor(step));
    return new Running(
        step,
        rows,
        now,
        reader.send(request.table(), query, rows, now, onlyNode, options).thenApply(this::counted));
  }

  /** Each page of a range costs Cassandra a search, so a whole scan takes long ones by default. */
  private int rowsToAskFor(ReadStep step) {
    if (step.listsKeys()) {
      return request.pageRows();
    }
    return step instanceof RangeStep
            && !inOrder
            && request.pageRows() == ReadRequest.DEFAULT_PAGE_ROWS
        ? Math.min(RangeStep.PAGE_ROWS, selection.rowSize().rowsInPage())
        : rowsInPage();
  }

  private int rowsInPage() {
    return Math.min(request.pageRows(), selection.rowSize().rowsInPage());
  }

  private void noteNode(@Nullable Node coordinator) {
    if (coordinator != null) {
      Set<String> known = nodesAsked;
      Set<String> address = reader.addressOf(coordinator);
      if (known.isEmpty()) {
        nodesAsked = address;
      } else if (!known.containsAll(address)) {
        Set<String> all = new TreeSet<>(known);
        all.addAll(address);
        nodesAsked = all;
      }
      if (onlyNode == null && request.table().kind() == Table.Kind.SYSTEM) {
        onlyNode = coordinator;
      }
    }
  }

  private void checkOpen() {
    if (closed) {
      throw cancelled();
    }
  }

  private static RingSqlException cancelled() {
    return SqlState.CANCELLED.error("The read was closed");
  }
}
