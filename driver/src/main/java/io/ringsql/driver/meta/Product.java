package io.ringsql.driver.meta;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The name and version that the driver reports, for itself and for the database. */
public final class Product {
  public static final String NAME = "RingSQL";
  public static final String DRIVER_NAME = "RingSQL JDBC driver";
  public static final String VERSION = readVersion();
  public static final int MAJOR_VERSION = versionPart(0);
  public static final int MINOR_VERSION = versionPart(1);

  private Product() {}

  private static String readVersion() {
    try (InputStream file = requireNonNull(Product.class.getResourceAsStream("version.txt"))) {
      return new String(file.readAllBytes(), UTF_8).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static int versionPart(int index) {
    return Integer.parseInt(VERSION.split("\\.", -1)[index]);
  }
}
