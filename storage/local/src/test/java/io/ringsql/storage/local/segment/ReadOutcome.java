package io.ringsql.storage.local.segment;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.local.disk.LocalData;
import io.ringsql.storage.local.replica.ResultBatch;
import io.ringsql.storage.local.replica.RowCollector;
import io.ringsql.storage.local.replica.Scan;
import io.ringsql.storage.local.replica.ScanBatch;
import io.ringsql.storage.read.Page;
import io.ringsql.storage.read.ReadRequest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;

/** All pages of one read, and how many of its batches came from segments. */
record ReadOutcome(List<List<Object>> rows, long examined, int fromSegments) {
  static ReadOutcome ofRows(LocalData data, ReadRequest request, Instant now) {
    return of(
        request,
        now,
        () -> false,
        collector ->
            () -> data.read(collector.scan(), collector.position(), collector.batchRows()));
  }

  static ReadOutcome local(LocalData data, ReadRequest request, Instant now) {
    return of(
        request,
        now,
        () -> false,
        collector -> {
          LocalRead read = data.localRead(collector);
          return () -> read.read(null);
        });
  }

  /** After a page, the read goes on from its progress alone whenever {@code resumes} says so. */
  static ReadOutcome of(
      ReadRequest request,
      Instant now,
      BooleanSupplier resumes,
      Function<RowCollector, Supplier<ScanBatch>> source) {
    Scan scan = Scan.of(request);
    RowCollector collector = new RowCollector(request, scan, now, null);
    Supplier<ScanBatch> batches = source.apply(collector);
    List<List<Object>> rows = new ArrayList<>();
    long examined = 0;
    int fromSegments = 0;
    while (!collector.isDone()) {
      while (collector.wantsBatch()) {
        ScanBatch batch = batches.get();
        fromSegments += batch instanceof ResultBatch ? 1 : 0;
        collector.add(batch);
      }
      Page page = collector.takePage();
      assertThat(page.batch().size()).isLessThanOrEqualTo(request.pageRows());
      assertThat(page.rowsExamined()).isLessThanOrEqualTo(request.pageWork());
      page.rows().forEach(row -> rows.add(Arrays.asList(row)));
      examined += page.rowsExamined();
      if (!collector.isDone() && resumes.getAsBoolean()) {
        collector = new RowCollector(request, scan, now, collector.progress());
        batches = source.apply(collector);
      }
    }
    return new ReadOutcome(rows, examined, fromSegments);
  }
}
