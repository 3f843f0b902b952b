package io.ringsql.testing.serve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * A client that sends PostgreSQL's messages just as it is told to, and shows the answers as text:
 * each message's type, with what matters of it in brackets.
 */
final class RawPostgresClient implements AutoCloseable {
  static final int VERSION = 3 << 16;
  static final int TLS_REQUEST = 80_877_103;
  static final int GSS_REQUEST = 80_877_104;
  private static final int CANCEL_REQUEST = 80_877_102;

  private final Socket socket;
  private final DataInputStream in;
  private final ByteArrayOutputStream pending = new ByteArrayOutputStream();
  int processId;
  int secret;

  /** The fields of the latest error. */
  final Map<Character, String> error = new HashMap<>();

  RawPostgresClient(int port) throws IOException {
    socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout(60_000);
    socket.setTcpNoDelay(true);
    in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
  }

  /** Returns a client that has signed in to a server without users. */
  static RawPostgresClient signedIn(int port, String... parameters) throws IOException {
    RawPostgresClient client = new RawPostgresClient(port);
    assertThat(client.startup(VERSION, parameters).answers()).startsWith("R(0)").endsWith("Z(I)");
    return client;
  }

  RawPostgresClient startup(int version, String... parameters) {
    byte[] more = fields((Object[]) parameters);
    return packet(version, "user", "ann", "database", "ringsql", more, "");
  }

  RawPostgresClient cancelRequest(int process, int key) {
    return packet(CANCEL_REQUEST, process, key);
  }

  RawPostgresClient packet(Object... fields) {
    byte[] body = fields(fields);
    return bytes(fields(body.length + Integer.BYTES, body));
  }

  RawPostgresClient message(char type, Object... fields) {
    return bytes(fields(type)).packet(fields);
  }

  RawPostgresClient bytes(byte[] bytes) {
    pending.writeBytes(bytes);
    return this;
  }

  /** Returns what was to be sent, which now is not. */
  byte[] takeUnsent() {
    byte[] bytes = pending.toByteArray();
    pending.reset();
    return bytes;
  }

  /** Encodes each string with its NUL, a character as one byte, and numbers by their size. */
  static byte[] fields(Object... fields) {
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    for (Object field : fields) {
      if (field instanceof String text) {
        out.write((text + '\0').getBytes(UTF_8));
      } else if (field instanceof Character type) {
        out.writeByte(type);
      } else if (field instanceof Short number) {
        out.writeShort(number);
      } else if (field instanceof Integer number) {
        out.writeInt(number);
      } else {
        out.write((byte[]) field);
      }
    }
    return out.toByteArray();
  }

  RawPostgresClient parse(String name, String sql, Integer... types) {
    return message('P', name, sql, (short) types.length, fields((Object[]) types));
  }

  /** Binds values as text. */
  RawPostgresClient bind(String portal, String statement, String... values) {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    for (String value : values) {
      byte[] text = value == null ? null : value.getBytes(UTF_8);
      all.writeBytes(text == null ? fields(-1) : fields(text.length, text));
    }
    return message(
        'B', portal, statement, (short) 0, (short) values.length, all.toByteArray(), (short) 0);
  }

  RawPostgresClient execute(String portal, int rows) {
    return message('E', portal, rows);
  }

  /** Adds Parse, Bind and Execute of the unnamed statement. */
  RawPostgresClient run(String sql, String... values) {
    return parse("", sql).bind("", "", values).execute("", 0);
  }

  String sync() throws IOException {
    return message('S').answers();
  }

  String query(String sql) throws IOException {
    return message('Q', sql).answers();
  }

  RawPostgresClient send() throws IOException {
    socket.getOutputStream().write(takeUnsent());
    return this;
  }

  void sendLast() throws IOException {
    send().socket.shutdownOutput();
  }

  /** Sends, and returns the answers up to ReadyForQuery or the word "closed". */
  String answers() throws IOException {
    return answersUntil("Z");
  }

  String answersUntil(String start) throws IOException {
    send();
    StringJoiner all = new StringJoiner(" ");
    String answer;
    do {
      answer = next();
      all.add(answer);
    } while (!answer.startsWith(start) && !answer.equals("closed"));
    return all.toString();
  }

  /** Sends, and returns the one byte that answers a request for encryption. */
  char readByte() throws IOException {
    send();
    return (char) in.readByte();
  }

  String next() throws IOException {
    try {
      char type = (char) in.readByte();
      byte[] body = new byte[in.readInt() - Integer.BYTES];
      in.readFully(body);
      List<String> details = details(type, ByteBuffer.wrap(body));
      return details.isEmpty() ? "" + type : type + "(" + String.join(",", details) + ")";
    } catch (EOFException | SocketException e) {
      return "closed";
    }
  }

  private List<String> details(char type, ByteBuffer body) {
    List<String> details = new ArrayList<>();
    switch (type) {
      case 'Z' -> details.add("" + (char) body.get());
      case 'C' -> details.add(string(body));
      case 'R' -> details.add("" + body.getInt());
      case 'S' -> details.add(string(body) + "=" + string(body));
      case 'K' -> {
        processId = body.getInt();
        secret = body.getInt();
      }
      case 'v' -> {
        details.add(Integer.toHexString(body.getInt()));
        for (int left = body.getInt(); left > 0; left--) {
          details.add(string(body));
        }
      }
      case 'E', 'N' -> {
        error.clear();
        for (byte field = body.get(); field != 0; field = body.get()) {
          error.put((char) field, string(body));
        }
        details.add((error.get('S').equals("FATAL") ? "FATAL " : "") + error.get('C'));
      }
      case 't', 'T', 'D' -> {
        for (int left = Short.toUnsignedInt(body.getShort()); left > 0; left--) {
          details.add(type == 't' ? "" + body.getInt() : type == 'T' ? column(body) : value(body));
        }
      }
      default -> {}
    }
    return details;
  }

  private static String column(ByteBuffer body) {
    String name = string(body);
    int type = body.getInt(body.position() + 6);
    body.position(body.position() + 16);
    return name + ":" + type + (body.getShort() == 1 ? " binary" : "");
  }

  /** Shows bytes that are no text in hexadecimal. */
  private static String value(ByteBuffer body) {
    int length = body.getInt();
    if (length < 0) {
      return "NULL";
    }
    byte[] bytes = new byte[length];
    body.get(bytes);
    return length > 0 && bytes[0] == 0 ? HexFormat.of().formatHex(bytes) : new String(bytes, UTF_8);
  }

  private static String string(ByteBuffer body) {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    for (byte b = body.get(); b != 0; b = body.get()) {
      text.write(b);
    }
    return text.toString(UTF_8);
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
