package io.ringsql.testing.serve;

import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.proto.Common;
import org.apache.calcite.avatica.proto.Requests;
import org.apache.calcite.avatica.proto.Responses;

/** One connection in Avatica's protobuf messages, sent with the headers of Go or of phoenixdb. */
final class ProtobufClient {
  static final String GO = "Go-http-client/1.1";
  static final String PYTHON = "python-requests/2.28.1";

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  final String id = UUID.randomUUID().toString();
  private final URI url;
  private final String agent;

  /** The server's error, as thrown by any call. */
  static final class Refused extends SQLException {
    private static final long serialVersionUID = 1;

    final Responses.ErrorResponse response;

    Refused(Responses.ErrorResponse response) {
      super(response.getErrorMessage(), response.getSqlState(), response.getErrorCode());
      this.response = response;
    }
  }

  ProtobufClient(TestServer server, String agent, Map<String, String> info) throws Exception {
    this.url = URI.create("http://" + server.server.address());
    this.agent = agent;
    send(
        Requests.OpenConnectionRequest.newBuilder().setConnectionId(id).putAllInfo(info),
        Responses.OpenConnectionResponse.parser());
  }

  <T> T send(Message.Builder request, Parser<T> answer) throws Exception {
    Message message = request.build();
    byte[] body =
        Common.WireMessage.newBuilder()
            .setName(message.getClass().getName())
            .setWrappedMessage(message.toByteString())
            .build()
            .toByteArray();
    HttpResponse<byte[]> response =
        HTTP.send(
            HttpRequest.newBuilder(url)
                .headers("User-Agent", agent, "Content-Type", "application/x-google-protobuf")
                .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                .build(),
            HttpResponse.BodyHandlers.ofByteArray());
    Common.WireMessage envelope = Common.WireMessage.parseFrom(response.body());
    if (envelope.getName().equals(Responses.ErrorResponse.class.getName())) {
      throw new Refused(Responses.ErrorResponse.parseFrom(envelope.getWrappedMessage()));
    }
    return answer.parseFrom(envelope.getWrappedMessage());
  }

  Common.StatementHandle prepare(String sql) throws Exception {
    return send(
            Requests.PrepareRequest.newBuilder().setConnectionId(id).setSql(sql),
            Responses.PrepareResponse.parser())
        .getStatement();
  }

  Responses.ResultSetResponse execute(
      Common.StatementHandle statement, Common.TypedValue.Builder... arguments) throws Exception {
    Requests.ExecuteRequest.Builder request =
        Requests.ExecuteRequest.newBuilder()
            .setStatementHandle(statement)
            .setHasParameterValues(true);
    Stream.of(arguments).forEach(request::addParameterValues);
    return send(request, Responses.ExecuteResponse.parser()).getResults(0);
  }

  Responses.ResultSetResponse execute(String sql, Common.TypedValue.Builder... arguments)
      throws Exception {
    return execute(prepare(sql), arguments);
  }

  List<String> query(String sql) throws Exception {
    return rows(execute(sql).getFirstFrame());
  }

  static Common.TypedValue.Builder number(Common.Rep type, long value) {
    return Common.TypedValue.newBuilder().setType(type).setNumberValue(value);
  }

  /** Returns each row's values, with bars between them. */
  static List<String> rows(Common.Frame frame) {
    List<String> rows = new ArrayList<>();
    for (Object row : Meta.Frame.fromProto(frame).rows) {
      rows.add(((List<?>) row).stream().map(String::valueOf).collect(Collectors.joining("|")));
    }
    return rows;
  }
}
