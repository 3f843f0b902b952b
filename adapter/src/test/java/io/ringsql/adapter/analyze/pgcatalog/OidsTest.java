package io.ringsql.adapter.analyze.pgcatalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OidsTest {
  /** Clients keep OIDs between connections, and so between versions of the server. */
  @Test
  void aNameAlwaysHasTheSameOid() {
    assertThat(new Oids().of("relation", "public", "t")).isEqualTo(1_838_727_451);
  }

  @Test
  void namesWithOneHashGetDifferentOids() {
    Oids shared = new Oids();
    List<String> names = IntStream.range(0, 150_000).mapToObj(i -> "table" + i).toList();
    List<Integer> given = names.stream().map(shared::of).toList();
    assertThat(names.stream().map(name -> new Oids().of(name)).distinct().count())
        .isLessThan(names.size());
    assertThat(given.stream().filter(oid -> oid >= Oids.FIRST).distinct().count())
        .isEqualTo(names.size());
    assertThat(names.stream().map(shared::of).toList()).isEqualTo(given);
  }
}
