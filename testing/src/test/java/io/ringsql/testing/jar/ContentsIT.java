package io.ringsql.testing.jar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;

/** What is in the jar cannot clash with what its host has. */
class ContentsIT {
  private static final String SERVICES = "META-INF/services/";

  @Test
  void everyLibraryButCalciteAndRocksDbIsRelocated() throws IOException {
    assertThat(files())
        .filteredOn(name -> !name.matches("(io/ringsql|org/apache/calcite|org/rocksdb)/.*"))
        .filteredOn(name -> name.endsWith(".class") || !name.matches("(META-INF|assets)/.*"))
        .isNotEmpty()
        .allMatch(name -> name.startsWith("librocksdbjni-"));
  }

  @Test
  void itHasOnlyThePartsOfNettyThatTheDriverUses() throws IOException {
    assertThat(files())
        .noneMatch(name -> name.matches(".*/netty/.*/(http|http2|dns|mqtt|kqueue|sctp)/.*"))
        .filteredOn(name -> name.startsWith("META-INF/native/"))
        .containsExactlyInAnyOrder(
            "META-INF/native/libio_ringsql_shaded_netty_transport_native_epoll_x86_64.so",
            "META-INF/native/libio_ringsql_shaded_netty_transport_native_epoll_aarch_64.so");
  }

  @Test
  void parquetIsOnlyInTheCommand() throws IOException {
    assertThat(files()).noneMatch(name -> name.matches(".*/(parquet|hadoop)/.*"));
  }

  @Test
  void itsHostFindsOneServiceInItWhichIsOurDriver() throws IOException {
    assertThat(files())
        .filteredOn(name -> name.startsWith(SERVICES) && !name.startsWith(SERVICES + "io.ringsql."))
        .containsExactly(SERVICES + "java.sql.Driver");
    try (ZipFile jar = new ZipFile(IsolatedJar.PATH.toFile())) {
      byte[] drivers =
          jar.getInputStream(jar.getEntry(SERVICES + "java.sql.Driver")).readAllBytes();
      assertThat(new String(drivers, UTF_8).lines())
          .containsExactly("io.ringsql.driver.RingDriver");
    }
  }

  private static List<String> files() throws IOException {
    try (ZipFile jar = new ZipFile(IsolatedJar.PATH.toFile())) {
      return jar.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName).toList();
    }
  }
}
