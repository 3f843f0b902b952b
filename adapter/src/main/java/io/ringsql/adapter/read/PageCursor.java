package io.ringsql.adapter.read;

import io.ringsql.adapter.access.Access;
import io.ringsql.adapter.access.AccessKind;
import io.ringsql.adapter.access.Conjunct;
import io.ringsql.adapter.runtime.Cursor;
import io.ringsql.adapter.runtime.Execution;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.read.Page;
import io.ringsql.storage.read.Pages;
import io.ringsql.storage.read.ReadRequest;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of one request to the store, less those that the leftover conditions turn away. */
final class PageCursor implements Cursor {
  /** A store ends a page by its stored bytes, of which a NULL has none. */
  private static final int MAX_PAGE_FIELDS = 200_000;

  private final ReadRun run;
  private final Access access;
  private final ReadRequest request;
  private final int width;
  private final Execution execution;
  private final PageMemory memory;
  private final Pages pages;
  private final Runnable onCancel;
  private List<@Nullable Object[]> rows = List.of();
  private long rowsBytes;
  private int position;
  private boolean closed;

  /** Rows are cut to {@code width} fields, since those after it are only for the conditions. */
  PageCursor(ReadRun run, Access access, ReadRequest request, int width, Execution execution) {
    this.run = run;
    this.access = access;
    this.request = request;
    this.width = width;
    this.execution = execution;
    ReadContext context = run.context();
    long start = System.nanoTime();
    int pageRows =
        Math.min(context.pageRows(), MAX_PAGE_FIELDS / Math.max(1, request.selectors().size()));
    // A small fetch size is meant for results. It would end each page of summaries at a few groups.
    ReadRequest paged = request.summarizes() ? request : request.withPageRows(pageRows);
    this.memory = new PageMemory(context.openReads().pool(), request.selectors());
    this.pages = context.store().read(paged, context.options().withMemory(memory));
    context.openReads().add(this);
    run.countWait(start);
    this.onCancel = pages::close;
    execution.cancellation().addListener(onCancel);
  }

  @Override
  public @Nullable Object @Nullable [] next() {
    while (position < rows.size() || nextPage()) {
      @Nullable Object[] row = rows.get(position++);
      if (passes(row)) {
        return row.length == width ? row : Arrays.copyOf(row, width);
      }
    }
    return null;
  }

  private boolean passes(@Nullable Object[] row) {
    List<Conjunct> leftover = access.leftover();
    for (int i = 0; i < leftover.size(); i++) {
      execution.cancellation().check();
      if (!leftover.get(i).test().holds(row, execution)) {
        return false;
      }
    }
    return true;
  }

  private boolean nextPage() {
    while (!closed) {
      rows = List.of();
      Page page = fetch();
      if (page == null) {
        close();
      } else {
        run.countPage(page);
        if (access.kind() == AccessKind.FULL_SCAN || access.kind() == AccessKind.INDEX) {
          run.context().guard().checkBudget(request.table(), run.rowsExamined());
        }
        long bytes = memory.sizeOf(page);
        memory.reserve(bytes - rowsBytes);
        rowsBytes = bytes;
        rows = page.rows();
        position = 0;
        if (!rows.isEmpty()) {
          return true;
        }
      }
    }
    return false;
  }

  private @Nullable Page fetch() {
    execution.cancellation().check();
    long start = System.nanoTime();
    try {
      return pages.next();
    } catch (RingSqlException e) {
      // The store only knows that it was closed. The cancellation knows why.
      execution.cancellation().check();
      throw e;
    } finally {
      run.countWait(start);
    }
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      rows = List.of();
      execution.cancellation().removeListener(onCancel);
      run.countRequest(request, pages.nodesAsked());
      pages.close();
      memory.close();
      run.context().openReads().remove(this);
    }
  }
}
