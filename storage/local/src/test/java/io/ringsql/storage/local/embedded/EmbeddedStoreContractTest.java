package io.ringsql.storage.local.embedded;

import io.ringsql.storage.Store;
import io.ringsql.storage.StoreTarget;
import io.ringsql.storage.contract.CommitContract;
import io.ringsql.storage.contract.ConditionalContract;
import io.ringsql.storage.contract.DeadRowsContract;
import io.ringsql.storage.contract.ElementContract;
import io.ringsql.storage.contract.IndexContract;
import io.ringsql.storage.contract.IndexSearchContract;
import io.ringsql.storage.contract.Sandbox;
import io.ringsql.storage.contract.StaticContract;
import io.ringsql.storage.contract.StoreContract;
import io.ringsql.storage.contract.TransactionCommitContract;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

final class EmbeddedStoreContractTest extends StoreContract
    implements ConditionalContract,
        DeadRowsContract,
        IndexContract,
        IndexSearchContract,
        ElementContract,
        StaticContract,
        CommitContract,
        TransactionCommitContract {
  private static Store store;

  @BeforeAll
  static void open(@TempDir Path folder) {
    store = new StoreTarget("embedded", folder.toString()).open(Sandbox.TIMEOUT);
  }

  @AfterAll
  static void close() {
    store.close();
  }

  @Override
  protected Store store() {
    return store;
  }
}
