package io.ringsql.server.postgres;

import static java.util.Objects.requireNonNullElse;

import io.ringsql.storage.error.SqlState;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What a client asks for as it connects.
 *
 * @param settings its parameters and {@code -c} options, in the order in which they apply
 * @param extensions the names of the protocol's extensions that it would like, which we lack
 */
record StartupPacket(
    String user, String database, Map<String, String> settings, List<String> extensions) {
  static final String DATABASE = "ringsql";

  /** Reads what follows the version. */
  static StartupPacket read(FrontendMessage packet) {
    Map<String, String> given = new LinkedHashMap<>();
    List<String> extensions = new ArrayList<>();
    for (String name = packet.readString(); !name.isEmpty(); name = packet.readString()) {
      String value = packet.readString();
      if (name.startsWith("_pq_.")) {
        extensions.add(name);
      } else {
        given.put(name, value);
      }
    }
    packet.end();
    String user = requireNonNullElse(given.remove("user"), "");
    String database = requireNonNullElse(given.remove("database"), "");
    String replication = requireNonNullElse(given.remove("replication"), "false");
    if (user.isEmpty()) {
      throw SqlState.INVALID_CREDENTIALS.error("The startup packet names no user");
    } else if (!replication.matches("(?i)false|off|no|0")) {
      throw SqlState.UNSUPPORTED.error("Connections for replication are not supported");
    }
    Map<String, String> settings = ofOptions(requireNonNullElse(given.remove("options"), ""));
    settings.putAll(given);
    return new StartupPacket(user, database.isEmpty() ? DATABASE : database, settings, extensions);
  }

  void checkDatabase() {
    if (!database.equals(DATABASE)) {
      throw SqlState.NO_SUCH_DATABASE.error(
          "Database \"%s\" does not exist. Connect to \"%s\", whose schemas are the keyspaces",
          database, DATABASE);
    }
  }

  private static Map<String, String> ofOptions(String options) {
    Map<String, String> settings = new LinkedHashMap<>();
    for (Iterator<String> words = words(options).iterator(); words.hasNext(); ) {
      String word = words.next();
      String setting = "";
      if (word.equals("-c") && words.hasNext()) {
        setting = words.next();
      } else if (word.startsWith("-c") || word.startsWith("--")) {
        setting = word.substring(2);
      }
      int equals = setting.indexOf('=');
      if (equals < 1) {
        throw SqlState.INVALID_PROPERTY.error(
            "Each of a connection's options must have the form -c name=value");
      }
      settings.put(setting.substring(0, equals).replace('-', '_'), setting.substring(equals + 1));
    }
    return settings;
  }

  /** Splits at white space. A backslash makes the next character a part of the word. */
  private static List<String> words(String options) {
    List<String> words = new ArrayList<>();
    StringBuilder word = new StringBuilder();
    boolean escaped = false;
    for (int i = 0; i < options.length(); i++) {
      char c = options.charAt(i);
      if (!escaped && Character.isWhitespace(c)) {
        words.add(word.toString());
        word.setLength(0);
      } else if (escaped || c != '\\') {
        word.append(c);
      }
      escaped = !escaped && c == '\\';
    }
    words.add(word.toString());
    words.removeIf(String::isEmpty);
    return words;
  }
}
