package io.ringsql.storage.local.embedded;

import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.local.replica.RowCollector;
import io.ringsql.storage.local.replica.Scan;
import io.ringsql.storage.local.segment.LocalRead;
import io.ringsql.storage.read.Page;
import io.ringsql.storage.read.Pages;
import io.ringsql.storage.read.ReadMemory;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
import io.ringsql.storage.type.Bytes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A read of the embedded store. The caller's thread reads the first page, which for most reads is
 * the only one. The rest is split among prefetchers, each of which fetches a run of pages ahead
 * while there is memory to spare. Their pages are returned in a fixed rotation, so the order of
 * rows does not depend on how long a run is.
 */
final class EmbeddedPages implements Pages {
  /** A run ends after so many pages or bytes, or so long. Each costs a hand-off. */
  private static final int MAX_RUN_PAGES = 16;

  private static final long MAX_RUN_BYTES = 1 << 20;
  private static final long MAX_RUN_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

  private final SharedFolder folder;
  private final ReadRequest request;
  private final Instant now;
  private final Duration timeout;
  private final ReadMemory memory;
  private final Queue<Prefetcher> prefetchers = new ArrayDeque<>(1);
  private boolean started;
  private long maxPage;
  private @Nullable RingSqlException failure;
  private volatile boolean closed;

  private record CountedPage(Page page, long bytes) {}

  /** A part of the read. Only one thread at a time has its collector. */
  private final class Prefetcher {
    final RowCollector collector;
    final LocalRead read;
    final Queue<CountedPage> ready = new ArrayDeque<>(1);
    @Nullable CompletableFuture<List<CountedPage>> ahead;

    /** Runs start short, since the caller may want only a few pages. */
    int runPages = 1;

    Prefetcher(Scan scan, @Nullable Bytes progress) {
      collector = new RowCollector(request, scan, now, progress);
      read = folder.data().localRead(collector);
    }

    CompletableFuture<List<CountedPage>> submit(int pages) {
      return folder.scanThreads().submit(() -> fetchRun(pages));
    }

    /** The pages of the other prefetchers may not have arrived, and so not be counted yet. */
    void fetchAhead() {
      long bytesOfRound = maxPage * (prefetchers.size() + 1);
      int pages = memory.canSpare(bytesOfRound * runPages) ? runPages : 1;
      if (!collector.isDone() && (pages > 1 || memory.canSpare(bytesOfRound))) {
        ahead = submit(pages);
        runPages = Math.min(MAX_RUN_PAGES, 2 * pages);
      }
    }

    private List<CountedPage> fetchRun(int maxPages) {
      List<CountedPage> run = new ArrayList<>();
      long start = System.nanoTime();
      long runBytes = 0;
      do {
        Page page = fetch(collector, read);
        long bytes = memory.sizeOf(page);
        memory.reserve(bytes);
        run.add(new CountedPage(page, bytes));
        runBytes += bytes;
      } while (!collector.isDone()
          && run.size() < maxPages
          && runBytes < MAX_RUN_BYTES
          && System.nanoTime() - start < MAX_RUN_NANOS
          && memory.canSpare(runBytes));
      return run;
    }
  }

  EmbeddedPages(SharedFolder folder, ReadRequest request, Instant now, RequestOptions options) {
    this.folder = folder;
    this.request = request;
    this.now = now;
    this.timeout = options.timeout();
    this.memory = options.memory();
  }

  @Override
  public @Nullable Page next() {
    if (failure != null) {
      throw failure;
    }
    if (started && prefetchers.isEmpty()) {
      return null;
    }
    try {
      checkOpen();
      return started ? nextInTurn() : first();
    } catch (RuntimeException e) {
      failure = RingSqlException.from(e);
      throw failure;
    }
  }

  @Override
  public Set<String> nodesAsked() {
    return Set.of();
  }

  @Override
  public void close() {
    closed = true;
  }

  private Page first() {
    started = true;
    RowCollector collector = new RowCollector(request, Scan.of(request), now, null);
    Page page = fetch(collector, folder.data().localRead(collector));
    if (!collector.isDone()) {
      maxPage = memory.sizeOf(page);
      for (Source part : split()) {
        Prefetcher prefetcher =
            new Prefetcher(Scan.of(request.withSource(part)), collector.progress());
        prefetcher.fetchAhead();
        prefetchers.add(prefetcher);
      }
    }
    return page;
  }

  /** A read with a limit stays whole, since its rows are counted in one order. */
  private List<Source> split() {
    if (request.limit() != ReadRequest.UNLIMITED
        || !(request.source() instanceof Source.TokenRanges tokens)) {
      return List.of(request.source());
    }
    List<TokenRange> ranges = tokens.ranges();
    TokenRange hull = new TokenRange(ranges.get(0).after(), ranges.get(ranges.size() - 1).last());
    List<Source> parts = new ArrayList<>();
    for (TokenRange share : shares(hull)) {
      List<TokenRange> within =
          ranges.stream().flatMap(range -> range.intersection(share).stream()).toList();
      parts.add(new Source.TokenRanges(within, tokens.slices()));
    }
    return parts;
  }

  /** Cuts by rows where segments tell them, since a few partitions may hold most. */
  private List<TokenRange> shares(TokenRange hull) {
    int count = folder.scanThreads().count();
    List<TokenRange> shares = new ArrayList<>();
    long after = hull.after();
    for (long cut : folder.data().segments().evenCuts(request.table().id(), hull, count)) {
      if (cut < hull.last()) {
        shares.add(new TokenRange(after, cut));
        after = cut;
      }
    }
    shares.addAll(new TokenRange(after, hull.last()).split(count - shares.size()));
    return shares;
  }

  private Page nextInTurn() {
    Prefetcher prefetcher = prefetchers.remove();
    if (prefetcher.ready.isEmpty()) {
      List<CountedPage> run =
          await(prefetcher.ahead != null ? prefetcher.ahead : prefetcher.submit(1));
      prefetcher.ahead = null;
      prefetcher.ready.addAll(run);
      run.forEach(page -> maxPage = Math.max(maxPage, page.bytes));
    }
    CountedPage next = prefetcher.ready.remove();
    memory.release(next.bytes);
    if (prefetcher.ahead == null) {
      prefetcher.fetchAhead();
    }
    if (prefetcher.ahead != null || !prefetcher.ready.isEmpty() || !prefetcher.collector.isDone()) {
      prefetchers.add(prefetcher);
    }
    return next.page;
  }

  private Page fetch(RowCollector collector, LocalRead read) {
    while (collector.wantsBatch()) {
      checkOpen();
      if (!folder.data().deadRows().skip(collector)) {
        collector.add(read.read(null));
      }
    }
    // Had the table lost its rows meanwhile, the read would seem to have reached their end.
    request.checkCurrentIn(folder.schema());
    return collector.takePage();
  }

  private List<CountedPage> await(CompletableFuture<List<CountedPage>> run) {
    try {
      return run.get(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS);
    } catch (ExecutionException e) {
      throw RingSqlException.from(e);
    } catch (TimeoutException e) {
      throw SqlState.TIMEOUT.error(
          e, "No page of %s came in %d ms", request.table().qualifiedName(), timeout.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlState.CANCELLED.error(e, "The read was interrupted");
    }
  }

  private void checkOpen() {
    if (closed) {
      throw SqlState.CANCELLED.error("The read was cancelled");
    }
  }
}
