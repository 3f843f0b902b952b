package io.ringsql.adapter;

import io.ringsql.adapter.calcite.MountedKeyspace;
import io.ringsql.adapter.session.settings.ConnectionUrl;
import io.ringsql.storage.PublicApi;
import io.ringsql.storage.error.SqlState;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.calcite.schema.Schema;
import org.apache.calcite.schema.SchemaFactory;
import org.apache.calcite.schema.SchemaPlus;

/** Mounts a keyspace in a Calcite model. The operand {@code url} is a {@code jdbc:ringsql:} URL. */
@PublicApi
public final class RingSchemaFactory implements SchemaFactory {
  /** Long enough for one statement to find the store open after another. */
  private static final long IDLE_SECONDS = 5;

  @Override
  public Schema create(SchemaPlus parent, String name, Map<String, Object> operand) {
    if (!(operand.get("url") instanceof String url)) {
      throw SqlState.INVALID_PROPERTY.error(
          "Schema '%s' needs the operand 'url', a jdbc:ringsql: URL", name);
    }
    return MountedKeyspace.open(
        ConnectionUrl.parse(url, new Properties()),
        CompletableFuture.delayedExecutor(IDLE_SECONDS, TimeUnit.SECONDS));
  }
}
