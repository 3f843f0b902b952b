package io.ringsql.adapter.session.advice;

import io.ringsql.adapter.plan.advice.SummaryDraft;
import io.ringsql.storage.schema.Table;

/** A change to the schema that may spare a scan of a table. */
sealed interface Remedy {
  Table table();

  record Scannable(Table table) implements Remedy {}

  record NewIndex(Table table, String statement) implements Remedy {}

  /** A summary that other queries can share. */
  record Drafted(SummaryDraft draft) implements Remedy {
    @Override
    public Table table() {
      return draft.table();
    }
  }

  /** A summary that holds one query's whole result. */
  record StoredResult(Table table, WholeQuery query) implements Remedy {}
}
