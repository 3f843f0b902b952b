package io.ringsql.server.postgres;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.ringsql.adapter.analyze.warning.Warning;
import io.ringsql.adapter.execute.result.Result;
import io.ringsql.adapter.parse.shape.CommandTag;
import io.ringsql.adapter.parse.shape.CopySyntax;
import io.ringsql.adapter.session.PreparedSql;
import io.ringsql.adapter.session.settings.PostgresSettings;
import io.ringsql.adapter.type.runtime.Cancellation;
import io.ringsql.driver.link.Limits;
import io.ringsql.server.postgres.copy.CopyIn;
import io.ringsql.server.postgres.copy.CopyOut;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Consumer;

/** Starts COPY, in either direction. */
final class CopyCommands {
  private final ClientSession client;
  private final MessageReader in;
  private final MessageWriter out;
  private final TransactionBlock transaction;
  private final Canceller canceller;

  CopyCommands(
      ClientSession client,
      MessageReader in,
      MessageWriter out,
      TransactionBlock transaction,
      Canceller canceller) {
    this.client = client;
    this.in = in;
    this.out = out;
    this.transaction = transaction;
    this.canceller = canceller;
  }

  Responder start(ParsedStatement statement, boolean alone) {
    CopySyntax copy = CopySyntax.parse(statement.sql());
    if (!alone) {
      transaction.beginImplicit();
    }
    Cancellation cancellation = new Cancellation();
    canceller.watch(cancellation::cancel);
    String query = copy.query();
    if (query != null) {
      return startOut(copy, query, statement.tag(), cancellation);
    }
    Runnable end = client.admit();
    try {
      CopyIn load = CopyIn.open(statement.sql(), copy, client.session(), cancellation);
      announce('G', load.isBinary(), load.columnCount());
      return new CopyInResponder(load, statement.tag(), client, in, notices(), end);
    } catch (RuntimeException e) {
      end.run();
      throw e;
    }
  }

  private Responder startOut(
      CopySyntax copy, String query, CommandTag tag, Cancellation cancellation) {
    PreparedSql prepared = client.session().prepare(query);
    if (!prepared.returnsRows() || prepared.parameterCount() > 0) {
      throw SqlState.UNSUPPORTED.error(
          "COPY takes a query, or a write with RETURNING, and no parameters");
    }
    // A write must not run if the options are wrong.
    CopyOut unused = new CopyOut(copy, prepared.describe(cancellation).columns(), ZoneOffset.UTC);
    Outcome outcome;
    try (ParsedStatement statement = new ParsedStatement(query, client, canceller)) {
      outcome = statement.execute(List.of(), Limits.NONE);
    } catch (RingSqlException e) {
      throw CopyOut.withAdvice(copy, e);
    }
    try {
      Result.Rows rows = requireNonNull(outcome.rows());
      CopyOut form = new CopyOut(copy, rows.columns(), rows.zone());
      canceller.watchRows(outcome::cancel);
      announce('H', form.isBinary(), rows.columns().size());
      return new CopyOutResponder(form, tag, outcome, out, notices());
    } catch (RuntimeException e) {
      outcome.close();
      throw e;
    }
  }

  /** Writes CopyInResponse or CopyOutResponse. */
  private void announce(char type, boolean binary, int columns) {
    ByteBuf body = out.begin(type).writeBoolean(binary).writeShort(columns);
    for (int i = 0; i < columns; i++) {
      body.writeShort(binary ? 1 : 0);
    }
    out.end();
  }

  private Consumer<Warning> notices() {
    return PostgresSettings.showsWarnings(client.session().settings())
        ? out::notice
        : warning -> {};
  }
}
