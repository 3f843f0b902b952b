package io.ringsql.storage.local.format;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringsql.storage.RandomValues;
import io.ringsql.storage.codec.Encoder;
import io.ringsql.storage.schema.TableColumn;
import io.ringsql.storage.type.ScalarType;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

final class ClusteringCodecTest {
  @ParameterizedTest
  @EnumSource(ScalarType.class)
  void bytesOrderAsValuesDoAndEndWhereTheyShould(ScalarType type) {
    Random random = new Random(1);
    for (int i = 0; i < 4000; i++) {
      TableColumn column =
          new TableColumn(0, "c", type, TableColumn.Role.CLUSTERING, random.nextBoolean());
      Object left = RandomValues.of(type, random);
      Object right = RandomValues.of(type, random);
      byte[] leftBytes = ClusteringCodec.encode(column, left);
      byte[] rightBytes = ClusteringCodec.encode(column, right);

      assertThat(Integer.signum(Keys.compare(leftBytes, rightBytes)))
          .as("%s against %s in %s", left, right, column)
          .isEqualTo(Integer.signum(column.compareStored(left, right)));

      byte[] both = new Encoder().writeRaw(leftBytes).writeRaw(rightBytes).toArray();
      assertThat(ClusteringCodec.end(column, both, 0)).isEqualTo(leftBytes.length);
      if (!ClusteringCodec.isKeptInCell(column)) {
        assertThat(ClusteringCodec.decode(column, both, leftBytes.length, both.length))
            .isEqualTo(right);
      }
    }
  }
}
