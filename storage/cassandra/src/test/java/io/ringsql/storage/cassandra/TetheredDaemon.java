package io.ringsql.storage.cassandra;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;

/**
 * Runs Cassandra until standard input ends. The test JVM holds the other end of that pipe, so the
 * server goes with it even when it is killed.
 */
final class TetheredDaemon {
  private TetheredDaemon() {}

  public static void main(String[] arguments) throws ReflectiveOperationException {
    Thread tether = new Thread(TetheredDaemon::haltAtEndOfInput, "tether");
    tether.setDaemon(true);
    tether.start();
    Class.forName("org.apache.cassandra.service.CassandraDaemon")
        .getMethod("main", String[].class)
        .invoke(null, (Object) arguments);
  }

  private static void haltAtEndOfInput() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      Runtime.getRuntime().halt(0);
    }
  }
}
