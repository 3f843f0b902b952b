package io.ringsql.server.postgres;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Answers the messages of the extended protocol that run nothing: Parse, Bind, Describe, Close. */
final class ExtendedQueries {
  private final ClientSession client;
  private final MessageWriter out;
  private final Namespace names;
  private final StatementRunner runner;

  ExtendedQueries(
      ClientSession client, MessageWriter out, Namespace names, StatementRunner runner) {
    this.client = client;
    this.out = out;
    this.names = names;
    this.runner = runner;
  }

  /** Takes the rest of a Parse, after the statement's name and text. */
  void parse(String name, String sql, FrontendMessage rest) {
    int[] declared = new int[rest.readShort()];
    for (int i = 0; i < declared.length; i++) {
      declared[i] = rest.readInt();
    }
    rest.end();
    names.addStatement(name, () -> runner.parse(sql).described(declared));
    out.write('1');
  }

  void bind(FrontendMessage message) {
    int bytes = message.remaining();
    String name = message.readName();
    ParsedStatement statement = names.statement(message.readName());
    ResultFields fields = runner.fields(statement, false);
    List<@Nullable Object> arguments =
        statement.parameters().read(message, client.session().settings().timeZone());
    Formats formats = Formats.read(message);
    message.end();
    if (fields.size() > 0) {
      formats.checkCovers(fields.size(), "columns");
    }
    // A portal keeps its statement's text, even after the statement is closed.
    int kept = bytes + (name.isEmpty() ? 0 : Character.BYTES * statement.sql().length());
    names.addPortal(
        name,
        false,
        () -> {
          client.hold(kept);
          return new Portal(statement, arguments, fields, formats, () -> client.release(kept));
        });
    out.write('2');
  }

  void describe(FrontendMessage message) {
    boolean ofStatement = readKind(message);
    String name = message.readName();
    message.end();
    if (ofStatement) {
      ParsedStatement statement = names.statement(name);
      ResultFields fields = runner.fields(statement, true);
      statement.parameters().describe(out);
      fields.describe(Formats.TEXT, client.session(), out);
    } else {
      Portal portal = names.portal(name);
      portal.fields().describe(portal.formats(), client.session(), out);
    }
  }

  void close(FrontendMessage message) {
    boolean ofStatement = readKind(message);
    String name = message.readName();
    message.end();
    if (ofStatement) {
      names.closeStatement(name);
    } else {
      names.closePortal(name);
    }
    out.write('3');
  }

  /** Says whether a message is about a statement, and not a portal. */
  private static boolean readKind(FrontendMessage message) {
    char kind = message.readByte();
    if (kind != 'S' && kind != 'P') {
      throw FrontendMessage.malformed("it names neither a statement nor a portal");
    }
    return kind == 'S';
  }
}
