package io.ringsql.samples;

import static java.util.Objects.requireNonNull;

import java.io.InputStream;

/** A day of real flights in the United States, and its airports. The README credits the sources. */
public enum AirData {
  SCHEMA("air.sql"),
  FLIGHTS("flights-day.csv"),
  AIRPORTS("airports.csv");

  private final String fileName;

  AirData(String fileName) {
    this.fileName = fileName;
  }

  public String fileName() {
    return fileName;
  }

  /** Opens the file, which is UTF-8 text. */
  public InputStream open() {
    return requireNonNull(AirData.class.getResourceAsStream(fileName));
  }
}
