package io.ringsql.server.serve;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.ringsql.driver.link.StatementLink;
import io.ringsql.driver.meta.Connections;
import io.ringsql.driver.meta.FramedConnection;
import io.ringsql.driver.meta.RingMeta;
import io.ringsql.server.http.Reply;
import io.ringsql.server.http.Request;
import io.ringsql.storage.error.RingSqlException;
import io.ringsql.storage.error.SqlState;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.calcite.avatica.AvaticaSeverity;
import org.apache.calcite.avatica.metrics.noop.NoopMetricsSystem;
import org.apache.calcite.avatica.remote.Handler.HandlerResponse;
import org.apache.calcite.avatica.remote.JsonHandler;
import org.apache.calcite.avatica.remote.JsonService;
import org.apache.calcite.avatica.remote.LocalService;
import org.apache.calcite.avatica.remote.ProtobufHandler;
import org.apache.calcite.avatica.remote.ProtobufTranslation;
import org.apache.calcite.avatica.remote.ProtobufTranslationImpl;
import org.apache.calcite.avatica.remote.Service;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers Avatica's own clients, in JSON or protobuf. */
final class AvaticaEndpoint {
  private static final Logger LOG = LoggerFactory.getLogger(AvaticaEndpoint.class);
  private static final ProtobufTranslation PROTOBUF = new ProtobufTranslationImpl();
  private static final Service.RpcMetadataResponse SERVER =
      new Service.RpcMetadataResponse("ringsql");
  private static final byte[] MESSAGE_NAME = "org.apache".getBytes(US_ASCII);

  private final Clients clients;

  AvaticaEndpoint(Clients clients) {
    this.clients = clients;
  }

  Reply answer(Request request, @Nullable String user, byte[] body) {
    LocalService service = new LocalService(new RingMeta(connectionsOf(request, user)));
    service.setRpcMetadata(SERVER);
    if (isProtobuf(body)) {
      HandlerResponse<byte[]> answer = new Protobuf(service).apply(body);
      return Reply.of(answer.getStatusCode(), Reply.BINARY, answer.getResponse());
    }
    HandlerResponse<String> answer = new Json(service).apply(new String(body, UTF_8));
    return Reply.of(
        answer.getStatusCode(),
        "application/json; charset=utf-8",
        answer.getResponse().getBytes(UTF_8));
  }

  /**
   * The Java client gives both forms one content type. A protobuf message starts with a field's
   * tag, a length and the name of its class.
   */
  private static boolean isProtobuf(byte[] body) {
    int end = 2 + MESSAGE_NAME.length;
    return body.length >= end && Arrays.equals(body, 2, end, MESSAGE_NAME, 0, MESSAGE_NAME.length);
  }

  private Connections connectionsOf(Request request, @Nullable String user) {
    return new Connections() {
      @Override
      public void open(String id, Map<String, String> properties) {
        clients.open(request, user, id, properties);
      }

      @Override
      public FramedConnection find(String id) {
        return clients.find(request, user, id).framed();
      }

      @Override
      public void close(String id) {
        clients.close(user, id);
      }

      @Override
      public void using(StatementLink statement) {
        ((ServedStatement) statement).endQueryOn(request.hangUp());
      }
    };
  }

  /** Avatica's own form of an error has a stack trace, and no SQLState. */
  private static Service.ErrorResponse error(Exception thrown) {
    RingSqlException error = RingSqlException.from(thrown);
    if (error.state() == SqlState.INTERNAL && !(thrown instanceof RingSqlException)) {
      // The cause may quote the request, and with it a password.
      LOG.warn("Could not make sense of a request: {}", thrown.getClass().getName());
      error = SqlState.INVALID_ARGUMENT.error("This is not a well-formed Avatica request");
    }
    return new Service.ErrorResponse(
        List.of(), error.getMessage(), 0, error.state().code(), AvaticaSeverity.ERROR, SERVER);
  }

  private static final class Json extends JsonHandler {
    Json(Service service) {
      super(service, NoopMetricsSystem.getInstance());
    }

    @Override
    public HandlerResponse<String> convertToErrorResponse(Exception thrown) {
      try {
        return new HandlerResponse<>(
            JsonService.MAPPER.writeValueAsString(error(thrown)), HTTP_INTERNAL_SERVER_ERROR);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private static final class Protobuf extends ProtobufHandler {
    Protobuf(Service service) {
      super(service, PROTOBUF, NoopMetricsSystem.getInstance());
    }

    @Override
    public HandlerResponse<byte[]> convertToErrorResponse(Exception thrown) {
      try {
        return new HandlerResponse<>(
            PROTOBUF.serializeResponse(error(thrown)), HTTP_INTERNAL_SERVER_ERROR);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
