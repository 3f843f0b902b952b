package io.ringsql.benchmarks.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;

/**
 * A line of a flights file. The driver's load is timed with this reader, so it is as quick as code
 * that is written for one file can be.
 */
public record Flight(
    String origin, LocalDateTime departed, int id, String destination, int delay, int distance) {
  static final String HEADER = "origin,departed,id,destination,delay,distance";

  private static final String EXAMPLE = "ATL,2001-01-01 00:01:00,2,SAV,19,215";
  private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss");
  private static final int BUFFER_BYTES = 1 << 16;

  public static void readAll(Path file, Consumer<Flight> flights) throws IOException {
    try (BufferedReader lines = new BufferedReader(new InputStreamReader(open(file), UTF_8))) {
      if (!HEADER.equals(lines.readLine())) {
        throw new IOException("The first line of " + file + " must be " + HEADER);
      }
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        flights.accept(parse(line));
      }
    }
  }

  public static InputStream open(Path file) throws IOException {
    InputStream stored = Files.newInputStream(file);
    return file.toString().endsWith(".gz") ? new GZIPInputStream(stored, BUFFER_BYTES) : stored;
  }

  private static Flight parse(String line) throws IOException {
    try {
      String[] fields = line.split(",", -1);
      return new Flight(
          fields[0],
          parseTime(fields[1]),
          Integer.parseInt(fields[2]),
          fields[3],
          Integer.parseInt(fields[4]),
          Integer.parseInt(fields[5]));
    } catch (IndexOutOfBoundsException | NumberFormatException | DateTimeException e) {
      throw new IOException("A flight must look like " + EXAMPLE + ", but one is: " + line, e);
    }
  }

  private static LocalDateTime parseTime(String text) {
    return LocalDateTime.of(
        Integer.parseInt(text, 0, 4, 10),
        Integer.parseInt(text, 5, 7, 10),
        Integer.parseInt(text, 8, 10, 10),
        Integer.parseInt(text, 11, 13, 10),
        Integer.parseInt(text, 14, 16, 10),
        Integer.parseInt(text, 17, 19, 10));
  }

  Flight yearsLater(int years) {
    return new Flight(origin, departed.plusYears(years), id, destination, delay, distance);
  }

  String toLine() {
    return origin
        + ','
        + TIME.format(departed)
        + ','
        + id
        + ','
        + destination
        + ','
        + delay
        + ','
        + distance;
  }
}
