package io.ringsql.storage.local.embedded;

import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import io.ringsql.storage.key.TokenRange;
import io.ringsql.storage.local.replica.RowCollector;
import io.ringsql.storage.local.replica.Scan;
import io.ringsql.storage.read.Page;
import io.ringsql.storage.read.Pages;
import io.ringsql.storage.read.ReadMemory;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.read.Source;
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
 * the only one. The rest is split among prefetchers, each of which fetches one page ahead while
 * there is memory to spare. Their pages are returned in a fixed rotation, so the order of rows does
 * not depend on timing.
 */
final class EmbeddedPages implements Pages {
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

  /** A part of the read, with its next page if that has been asked for. */
  private record Prefetcher(
      Scan scan, RowCollector collector, @Nullable CompletableFuture<CountedPage> ahead) {}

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
    Scan scan = Scan.of(request);
    RowCollector collector = new RowCollector(request, scan, now, null);
    Page page = fetch(scan, collector);
    if (!collector.isDone()) {
      maxPage = memory.sizeOf(page);
      for (Source part : split()) {
        Scan partScan = Scan.of(request.withSource(part));
        addPrefetcher(partScan, new RowCollector(request, partScan, now, collector.progress()));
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
    for (TokenRange share : hull.split(folder.scanThreads().count())) {
      List<TokenRange> within =
          ranges.stream().flatMap(range -> range.intersection(share).stream()).toList();
      parts.add(new Source.TokenRanges(within, tokens.slices()));
    }
    return parts;
  }

  private Page nextInTurn() {
    Prefetcher prefetcher = prefetchers.remove();
    CountedPage next =
        await(
            prefetcher.ahead != null
                ? prefetcher.ahead
                : submit(prefetcher.scan, prefetcher.collector));
    memory.release(next.bytes);
    maxPage = Math.max(maxPage, next.bytes);
    if (!prefetcher.collector.isDone()) {
      addPrefetcher(prefetcher.scan, prefetcher.collector);
    }
    return next.page;
  }

  /** The pages of the other prefetchers may not have arrived, and so not be counted yet. */
  private void addPrefetcher(Scan scan, RowCollector collector) {
    boolean ahead = memory.canSpare(maxPage * (prefetchers.size() + 1));
    prefetchers.add(new Prefetcher(scan, collector, ahead ? submit(scan, collector) : null));
  }

  private CompletableFuture<CountedPage> submit(Scan scan, RowCollector collector) {
    return folder
        .scanThreads()
        .submit(
            () -> {
              Page page = fetch(scan, collector);
              long bytes = memory.sizeOf(page);
              memory.reserve(bytes);
              return new CountedPage(page, bytes);
            });
  }

  private Page fetch(Scan scan, RowCollector collector) {
    while (collector.wantsBatch()) {
      checkOpen();
      collector.add(folder.data().read(scan, collector.position(), collector.batchRows()));
    }
    // Had the table lost its rows meanwhile, the read would seem to have reached their end.
    request.checkCurrentIn(folder.schema());
    return collector.takePage();
  }

  private CountedPage await(CompletableFuture<CountedPage> page) {
    try {
      return page.get(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS);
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
