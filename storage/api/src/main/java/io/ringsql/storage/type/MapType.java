package io.ringsql.storage.type;

import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A map. Its values are {@link Map}s that hold no nulls, and iterate in the key type's order. */
public record MapType(DataType key, DataType value, boolean frozen) implements DataType {
  @Override
  public String cqlName() {
    return Parts.name("map", parts(), frozen);
  }

  @Override
  public List<DataType> parts() {
    return List.of(key, value);
  }

  @Override
  public boolean isMultiCell() {
    return !frozen;
  }

  @Override
  public int compare(Object left, Object right) {
    return Parts.compare(keysAndValues(left), keysAndValues(right), this::typeAt);
  }

  @Override
  public byte[] encode(Object map) {
    return Parts.encode(((Map<?, ?>) map).size(), keysAndValues(map), this::typeAt);
  }

  @Override
  public Object decode(byte[] bytes, int offset, int length) {
    List<@Nullable Object> flat =
        Parts.decodeCounted(ByteBuffer.wrap(bytes, offset, length), 2, this::typeAt);
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int i = 0; i < flat.size(); i += 2) {
      map.put(flat.get(i), flat.get(i + 1));
    }
    return Collections.unmodifiableMap(map);
  }

  /** Returns each key followed by its value, in the order of the keys. */
  public List<Object> keysAndValues(Object map) {
    return ((Map<?, ?>) map)
        .entrySet().stream()
            .sorted((left, right) -> key.compare(left.getKey(), right.getKey()))
            .flatMap(entry -> Stream.<Object>of(entry.getKey(), entry.getValue()))
            .toList();
  }

  private DataType typeAt(int position) {
    return position % 2 == 0 ? key : value;
  }
}
