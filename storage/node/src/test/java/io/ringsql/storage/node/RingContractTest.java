package io.ringsql.storage.node;

import io.ringsql.storage.Store;
import io.ringsql.storage.contract.StoreContract;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

class RingContractTest extends StoreContract {
  private static TestRing ring;
  private static Store store;

  @BeforeAll
  static void start(@TempDir Path folder) {
    ring = TestRing.start(folder, 3);
    store = ring.connect();
  }

  @AfterAll
  static void stop() {
    store.close();
    ring.close();
  }

  @Override
  protected Store store() {
    return store;
  }
}
