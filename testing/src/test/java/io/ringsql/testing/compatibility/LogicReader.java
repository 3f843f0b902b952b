package io.ringsql.testing.compatibility;

import java.io.IOException;
import java.io.LineNumberReader;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads the records of a sqllogictest file that are meant for PostgreSQL. */
final class LogicReader {
  private static final String ENGINE = "postgresql";

  private final LineNumberReader lines;

  LogicReader(Reader file) {
    lines = new LineNumberReader(file);
  }

  /** Returns the next record, or nothing at the end of the file or at a {@code halt}. */
  Optional<LogicRecord> next() throws IOException {
    boolean skipped = false;
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      if (line.isBlank() || line.startsWith("#")) {
        continue;
      }
      String[] words = line.strip().split("\\s+", -1);
      switch (words[0]) {
        case "skipif" -> skipped |= words[1].equals(ENGINE);
        case "onlyif" -> skipped |= !words[1].equals(ENGINE);
        case "hash-threshold" -> skipped = false;
        case "halt" -> {
          if (!skipped) {
            return Optional.empty();
          }
          skipped = false;
        }
        case "statement", "query" -> {
          LogicRecord record = record(lines.getLineNumber(), words, paragraph());
          if (!skipped) {
            return Optional.of(record);
          }
          skipped = false;
        }
        default -> throw new IOException("Unknown record at line " + lines.getLineNumber());
      }
    }
    return Optional.empty();
  }

  private static LogicRecord record(int line, String[] header, List<String> body) {
    int divider = body.indexOf("----");
    String sql = String.join(" ", divider < 0 ? body : body.subList(0, divider));
    if (header[0].equals("statement")) {
      return new LogicRecord.Update(line, sql, header[1].equals("error"));
    }
    List<String> expected = divider < 0 ? List.of() : body.subList(divider + 1, body.size());
    return new LogicRecord.Query(line, sql, header[1], header[2], expected);
  }

  private List<String> paragraph() throws IOException {
    List<String> body = new ArrayList<>();
    for (String line = lines.readLine(); line != null && !line.isEmpty(); line = lines.readLine()) {
      body.add(line);
    }
    return body;
  }
}
