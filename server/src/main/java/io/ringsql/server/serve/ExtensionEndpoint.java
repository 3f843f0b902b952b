package io.ringsql.server.serve;

import io.ringsql.adapter.analyze.rights.VisibleSchema;
import io.ringsql.driver.link.ConnectionLink;
import io.ringsql.driver.link.StatementLink;
import io.ringsql.driver.wire.MessageFields;
import io.ringsql.driver.wire.Operation;
import io.ringsql.server.http.Reply;
import io.ringsql.server.http.RequestHead;
import io.ringsql.storage.codec.Decoder;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.codec.SchemaCodec;
import io.ringsql.storage.schema.Schema;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Answers our own client. {@link Operation} lists each request's fields. */
record ExtensionEndpoint(Clients clients) {

  Reply answer(RequestHead request, @Nullable String user, byte[] body) {
    Decoder in = new Decoder(body);
    Encoder out = new Encoder(256);
    String id = in.readString();
    Operation operation = MessageFields.readChoice(in, Operation.class);
    switch (operation) {
      case OPEN -> {
        Map<String, String> properties = new HashMap<>();
        in.readList(() -> Map.entry(in.readString(), in.readString()))
            .forEach(property -> properties.put(property.getKey(), property.getValue()));
        clients.open(request, user, id, properties);
      }
      case CLOSE -> out.writeBoolean(clients.close(user, id));
      default -> answer(clients.find(request, user, id), operation, in, out, request.hangUp());
    }
    return Reply.of(200, Reply.BINARY, out.toArray());
  }

  private static void answer(
      Clients.Client client,
      Operation operation,
      Decoder in,
      Encoder out,
      CompletionStage<Void> hangUp) {
    ConnectionLink link = client.link();
    switch (operation) {
      case SYNC -> {
        MessageFields.writeState(out, link.sync(MessageFields.readState(in)));
        MessageFields.writeStatus(out, link);
      }
      case COMMIT -> {
        link.commit();
        MessageFields.writeStatus(out, link);
      }
      case ROLLBACK -> {
        link.rollback();
        MessageFields.writeStatus(out, link);
      }
      case SCHEMA -> {
        Schema schema = link.schema();
        boolean changed =
            schema.version() != in.readLong() || schema.version() == VisibleSchema.NO_VERSION;
        out.writeBoolean(changed);
        if (changed) {
          out.writeBytes(SchemaCodec.encode(schema));
        }
      }
      case REPLICAS ->
          out.writeList(link.replicas(in.readString(), in.readLong()), out::writeString);
      case DESCRIBE -> {
        try (StatementLink statement = link.createStatement()) {
          CompletionStage<Void> unused = hangUp.thenRun(statement::close);
          statement.prepare(in.readString(), MessageFields.readKeyRequest(in));
          MessageFields.writeSignature(out, statement.describe());
        }
      }
      case FETCH -> client.executions().fetch(in.readVarLong(), out, hangUp);
      case ABANDON -> client.executions().abandon(in.readVarLong());
      default -> client.executions().execute(operation, in, out, hangUp);
    }
  }
}
