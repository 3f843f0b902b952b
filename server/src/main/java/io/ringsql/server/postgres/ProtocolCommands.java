package io.ringsql.server.postgres;

import static io.ringsql.server.postgres.FrontendMessage.shortened;
import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.execute.Cursor;
import io.ringsql.adapter.execute.result.Result;
import io.ringsql.adapter.parse.shape.CommandTag;
import io.ringsql.adapter.parse.shape.ProtocolStatement;
import io.ringsql.adapter.type.postgres.PgType;
import io.ringsql.driver.link.Limits;
import io.ringsql.storage.error.SqlState;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs the SQL that is about a connection's prepared statements and cursors. */
final class ProtocolCommands {
  private static final Set<String> PREPARABLE = Set.of("SELECT", "INSERT", "UPDATE", "DELETE");

  private final ClientSession client;
  private final Namespace names;
  private final TransactionBlock transaction;
  private final Canceller canceller;

  ProtocolCommands(
      ClientSession client, Namespace names, TransactionBlock transaction, Canceller canceller) {
    this.client = client;
    this.names = names;
    this.transaction = transaction;
    this.canceller = canceller;
  }

  /** Returns the columns that a command would now give. */
  ResultFields fields(ProtocolStatement command, boolean replans) {
    Optional<ResultFields> fields = Optional.empty();
    if (command instanceof ProtocolStatement.Execute execute) {
      fields = names.findStatement(shortened(execute.name())).map(found -> found.fields(replans));
    } else if (command instanceof ProtocolStatement.Fetch fetch && !fetch.moves()) {
      fields = names.findPortal(shortened(fetch.cursor())).map(Portal::fields);
    }
    return fields.orElse(ResultFields.NONE);
  }

  Outcome run(
      ParsedStatement statement, ProtocolStatement command, List<@Nullable Object> arguments) {
    client.session().checkAccess();
    if (command instanceof ProtocolStatement.Execute execute) {
      return execute(execute);
    } else if (command instanceof ProtocolStatement.Fetch fetch) {
      return fetch(statement.tag(), fetch);
    } else if (command instanceof ProtocolStatement.Declare declare) {
      declare(statement, declare, arguments);
    } else if (command instanceof ProtocolStatement.Prepare prepare) {
      names.addStatement(shortened(prepare.name()), () -> prepare(prepare));
    } else if (command instanceof ProtocolStatement.Deallocate deallocate) {
      deallocate(deallocate.name());
    } else if (command instanceof ProtocolStatement.Close close) {
      close(close.name());
    } else if (command instanceof ProtocolStatement.Discard discard && discard.all()) {
      discardAll();
    } else if (statement.tag().words().equals("DISCARD SEQUENCES")) {
      client.session().forgetSequences();
    }
    return Outcome.of(statement.tag(), 0, List.of());
  }

  private ParsedStatement prepare(ProtocolStatement.Prepare prepare) {
    if (!PREPARABLE.contains(CommandTag.of(prepare.sql()).words())) {
      throw SqlState.SYNTAX_ERROR.error("PREPARE takes a query, INSERT, UPDATE or DELETE");
    }
    int[] declared = new int[0];
    if (!prepare.types().isEmpty()) {
      List<String> nulls =
          prepare.types().stream().map(type -> "CAST(NULL AS " + type + "\n)").toList();
      try (ParsedStatement query = selecting(nulls);
          Outcome typed = query.execute(List.of(), Limits.NONE)) {
        declared =
            requireNonNull(typed.rows()).columns().stream()
                .mapToInt(column -> PgType.of(column.type()).oid())
                .toArray();
      }
    }
    return new ParsedStatement(prepare.sql(), client, canceller).described(declared);
  }

  private Outcome execute(ProtocolStatement.Execute execute) {
    ParsedStatement prepared = names.statement(shortened(execute.name()));
    if (prepared.command() != null || prepared.control() != null) {
      throw SqlState.UNSUPPORTED.error(
          "EXECUTE cannot run a prepared %s. Use the driver's call", prepared.tag().words());
    } else if (execute.arguments().size() != prepared.parameters().size()) {
      throw SqlState.SYNTAX_ERROR.error(
          "Prepared statement \"%s\" has %d parameters, but was given %d",
          execute.name(), prepared.parameters().size(), execute.arguments().size());
    }
    ResultFields fields = prepared.fields(false);
    List<@Nullable Object> arguments =
        prepared
            .parameters()
            .convert(values(execute.arguments()), client.session().settings().timeZone());
    return prepared.execute(arguments, Limits.NONE).shownAs(fields, Formats.TEXT);
  }

  private List<@Nullable Object> values(List<String> expressions) {
    if (expressions.isEmpty()) {
      return List.of();
    }
    try (ParsedStatement query =
            selecting(expressions.stream().map(each -> "(" + each + "\n)").toList());
        Outcome outcome = query.execute(List.of(), Limits.NONE)) {
      List<@Nullable Object[]> rows = requireNonNull(outcome.rows()).cursor().next(2);
      if (rows.size() != 1 || rows.get(0).length != expressions.size()) {
        throw SqlState.SYNTAX_ERROR.error("Each argument of EXECUTE must be one value");
      }
      return Arrays.<@Nullable Object>asList(rows.get(0));
    }
  }

  private ParsedStatement selecting(List<String> expressions) {
    return new ParsedStatement("SELECT " + String.join(", ", expressions), client, canceller);
  }

  private void declare(
      ParsedStatement statement,
      ProtocolStatement.Declare declare,
      List<@Nullable Object> arguments) {
    if (!declare.hold() && !transaction.isOpen()) {
      throw TransactionBlock.needsBegin("DECLARE without WITH HOLD");
    }
    names.addPortal(
        shortened(declare.name()),
        declare.hold(),
        () -> {
          Outcome rows = statement.execute(arguments, Limits.NONE);
          Formats formats = declare.binary() ? Formats.BINARY : Formats.TEXT;
          Portal cursor = new Portal(statement, List.of(), rows.fields(), formats, () -> {});
          cursor.start(rows);
          return cursor;
        });
  }

  private Outcome fetch(CommandTag tag, ProtocolStatement.Fetch fetch) {
    Portal cursor = names.portal(shortened(fetch.cursor()));
    ParsedStatement statement = cursor.statement();
    Outcome source = cursor.outcome();
    if (source == null && statement.command() == null && cursor.fields().size() > 0) {
      // A portal of Bind starts when it is first read.
      source = cursor.start(statement.execute(cursor.arguments(), Limits.NONE));
    }
    Result.Rows rows = source == null ? null : source.rows();
    if (source == null || rows == null) {
      throw SqlState.WRONG_STATE.error("Portal \"%s\" has no rows to fetch", fetch.cursor());
    }
    source.checkIntact();
    Cursor next = firstOf(rows.cursor(), fetch.count());
    if (fetch.moves()) {
      canceller.watch(source::cancel);
      long moved = 0;
      while (next.next() != null) {
        moved++;
      }
      return Outcome.of(tag, moved, source.takeWarnings());
    }
    Result.Rows part = new Result.Rows(rows.columns(), next, rows.zone(), source.takeWarnings());
    return source.part(tag, part).shownAs(cursor.fields(), cursor.formats());
  }

  /** Returns the next rows of a cursor, which stays open. */
  private static Cursor firstOf(Cursor rows, long count) {
    return new Cursor() {
      private long taken;

      @Override
      public @Nullable Object @Nullable [] next() {
        return taken++ < count ? rows.next() : null;
      }

      @Override
      public void close() {}
    };
  }

  private void deallocate(@Nullable String name) {
    if (name == null) {
      names.closeNamedStatements();
    } else {
      ParsedStatement unused = names.statement(shortened(name));
      names.closeStatement(shortened(name));
    }
  }

  private void close(@Nullable String name) {
    if (name == null) {
      names.closeNamedPortals();
    } else {
      Portal unused = names.portal(shortened(name));
      names.closePortal(shortened(name));
    }
  }

  private void discardAll() {
    if (transaction.isOpen()) {
      throw SqlState.ACTIVE_TRANSACTION.error("DISCARD ALL cannot run in a transaction");
    }
    names.closeNamedPortals();
    names.closeNamedStatements();
    client.session().resetAll();
    client.session().forgetSequences();
  }
}
