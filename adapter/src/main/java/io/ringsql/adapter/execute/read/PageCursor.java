package io.ringsql.adapter.execute.read;

import io.ringsql.adapter.execute.BatchCursor;
import io.ringsql.adapter.execute.kernel.BatchExpression;
import io.ringsql.adapter.execute.pipeline.Filtering;
import io.ringsql.adapter.execute.pipeline.Pipeline;
import io.ringsql.adapter.execute.transaction.ReadLock;
import io.ringsql.adapter.execute.transaction.TransactionStore;
import io.ringsql.adapter.plan.access.Access;
import io.ringsql.adapter.plan.access.AccessKind;
import io.ringsql.adapter.plan.access.AccessPlanner;
import io.ringsql.adapter.plan.access.Conjunct;
import io.ringsql.adapter.plan.guard.ReadBudget;
import io.ringsql.adapter.plan.read.Execution;
import io.ringsql.adapter.plan.read.OpenReads;
import io.ringsql.adapter.plan.read.ReadContext;
import io.ringsql.adapter.plan.read.ReadRun;
import io.ringsql.storage.RequestOptions;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.read.Page;
import io.ringsql.storage.read.Pages;
import io.ringsql.storage.read.ReadRequest;
import io.ringsql.storage.vector.Positions;
import io.ringsql.storage.vector.RowBatch;
import org.jspecify.annotations.Nullable;

/** Reads the pages of one store request. */
final class PageCursor implements BatchCursor, OpenReads.Read {
  /** Caps pages of mostly NULLs, which a store's limit on a page's bytes does not count. */
  private static final int MAX_PAGE_FIELDS = 200_000;

  /**
   * One page may use only this fraction of the remaining read budget. Stores fetch pages ahead, and
   * a read that stops early at a LIMIT must leave budget for the statement's other reads.
   */
  private static final int PAGES_IN_BUDGET = 8;

  private final ReadRun run;
  private final Access access;
  private final ReadRequest request;

  private final Execution execution;
  private final PageMemory memory;
  private final Pages pages;
  private final @Nullable ReadLock lock;
  private final Runnable onCancel;
  private final boolean isScan;
  private boolean isViewPreview;

  private long rowsBytes;

  private boolean closed;

  /**
   * Reads a request, and applies the conditions that the store did not. Rows are cut to {@code
   * width} fields, since those after it are only for the conditions.
   */
  static BatchCursor open(
      ReadRun run, Access access, ReadRequest request, int width, Execution execution) {
    PageCursor pages = new PageCursor(run, access, request, execution);
    BatchCursor rows = pages;
    for (Conjunct conjunct : access.leftover()) {
      rows = Pipeline.of(rows, new Filtering(BatchExpression.of(conjunct.test())), execution);
    }
    ReadLock lock = pages.lock;
    if (lock != null) {
      // Only the rows that are taken are locked.
      rows =
          BatchCursor.of(
              rows.rows()
                  .map(
                      row -> {
                        lock.add(row);
                        return row;
                      }));
    } else if (request.selectors().size() == width) {
      return rows;
    }
    int[] kept = Positions.range(0, width);
    return Pipeline.of(rows, (batch, context) -> BatchCursor.of(batch.project(kept)), execution);
  }

  private PageCursor(ReadRun run, Access access, ReadRequest request, Execution execution) {
    this.run = run;
    this.access = access;
    this.request = request;

    this.execution = execution;
    ReadContext context = run.context();
    long start = System.nanoTime();
    this.isViewPreview =
        context.readsFromBase(request.table()) && access.kind() == AccessKind.PREVIEW;
    this.isScan =
        access.kind() == AccessKind.FULL_SCAN
            || access.kind() == AccessKind.INDEX
            || run.access().kind() == AccessKind.FULL_SCAN
            || isViewPreview
            || context.baseIndex(request).isPresent();
    this.lock =
        context.store() instanceof TransactionStore transaction
            ? transaction.lockOf(request, context.options())
            : null;
    ReadRequest paged =
        lock == null ? paged(context) : paged(context).withSelectors(lock.selectors());
    this.memory = new PageMemory(context.openReads().pool());
    RequestOptions options = context.optionsFor(request.table()).withMemory(memory);
    try {
      this.pages =
          context.readsFromBase(request.table())
              ? new ViewPages(
                  context.store(),
                  paged,
                  access.leftoverLimit() != null,
                  options,
                  execution.memory())
              : context.store().read(paged, options);
    } catch (RingSqlException e) {
      throw context.shown(e, request.table());
    }
    context.openReads().add(this);
    run.countWait(start);
    this.onCancel = pages::close;
    execution.cancellation().addListener(onCancel);
  }

  private ReadRequest paged(ReadContext context) {
    ReadBudget budget = context.budget();
    long left = isScan ? budget.leftForScan(run.rowsExamined()) : budget.left();
    int work = (int) Math.min(request.pageWork(), Math.max(1, left / PAGES_IN_BUDGET));
    if (isViewPreview) {
      work = (int) Math.min(work, AccessPlanner.PREVIEW_ROWS);
    }
    int rows =
        Math.min(context.pageRows(), MAX_PAGE_FIELDS / Math.max(1, request.selectors().size()));
    // Partial aggregates ignore the fetch size, since a small one would end each page after only a
    // few groups.
    int pageRows = Math.min(work, request.aggregates() ? request.pageRows() : rows);
    return request.withPage(pageRows, work);
  }

  /** A view may show few of its table's rows, so that finding its first ones becomes a scan. */
  private void checkPreview() {
    if (isViewPreview && run.rowsExamined() - run.rowsFetched() > AccessPlanner.PREVIEW_ROWS) {
      isViewPreview = false;
      ReadContext context = run.context();
      context.admit(request.table(), access.asFullScan());
      context.guard().rejectScans();
      context.guard().reportFlagged();
    }
  }

  @Override
  public @Nullable RowBatch next(int wanted) {
    while (!closed) {
      checkPreview();
      Page page = fetch();
      if (page == null) {
        close();
      } else {
        run.countPage(page);
        if (isScan) {
          run.context().budget().checkScan(request.table(), run.rowsExamined());
        }
        run.context().budget().spend(request.table(), page.rowsExamined());
        long bytes = memory.sizeOf(page);
        memory.reserve(bytes - rowsBytes);
        rowsBytes = bytes;
        if (page.batch().size() > 0) {
          return page.batch();
        }
      }
    }
    return null;
  }

  private @Nullable Page fetch() {
    execution.cancellation().check();
    long start = System.nanoTime();
    try {
      return pages.next();
    } catch (RingSqlException e) {
      // If a cancel or timeout closed the read, report that instead of the store's error.
      execution.cancellation().check();
      throw run.context().shown(e, request.table());
    } finally {
      run.countWait(start);
    }
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      execution.cancellation().removeListener(onCancel);
      run.countRequest(request, pages.nodesAsked());
      pages.close();
      memory.close();
      run.context().openReads().remove(this);
    }
  }
}
