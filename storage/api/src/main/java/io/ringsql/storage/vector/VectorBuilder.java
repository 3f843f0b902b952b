package io.ringsql.storage.vector;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Gathers values into a vector. They are packed into longs for as long as all have one {@link
 * LongForm}, and are otherwise kept as objects. It is used once, by one thread.
 */
public final class VectorBuilder {
  private static final long[] NO_LONGS = {};

  private int capacity;
  private int size;

  /** Null until the first value that is not null, and once the values are objects. */
  private @Nullable LongForm form;

  private long[] longs = NO_LONGS;
  private boolean @Nullable [] nulls;
  private @Nullable Object @Nullable [] objects;

  /** It grows past {@code expected}, but makes no copy if that is exact. */
  public VectorBuilder(int expected) {
    this.capacity = Math.max(1, expected);
  }

  public int size() {
    return size;
  }

  public void add(@Nullable Object value) {
    if (value == null) {
      addNull();
      return;
    }
    LongForm own = objects == null ? LongForm.of(value) : null;
    if (own != null && packs(own)) {
      append(own.pack(value));
    } else {
      makeRoom();
      asObjects()[size++] = value;
    }
  }

  /** Adds a value that is packed already. */
  public void add(LongForm own, long packed) {
    if (packs(own)) {
      append(packed);
    } else {
      add(own.unpack(packed));
    }
  }

  /** Adds one value of another vector. */
  public void add(ColumnVector source, int position) {
    if (source instanceof LongVector packed && !packed.isNull(position)) {
      add(packed.form(), packed.values()[position]);
    } else {
      add(source.get(position));
    }
  }

  public void addNull() {
    makeRoom();
    if (objects == null) {
      if (nulls == null) {
        nulls = new boolean[capacity];
      }
      nulls[size] = true;
    }
    size++;
  }

  public ColumnVector build() {
    resize(size);
    if (objects != null) {
      return new ObjectVector(objects);
    }
    return form == null ? new ConstantVector(null, size) : new LongVector(form, longs, nulls);
  }

  private boolean packs(LongForm own) {
    if (form == null && objects == null) {
      form = own;
      longs = new long[capacity];
    }
    return form != null && own.kind() == form.kind() && own.scale() == form.scale();
  }

  private void append(long packed) {
    makeRoom();
    longs[size++] = packed;
  }

  private @Nullable Object[] asObjects() {
    if (objects == null) {
      objects = new Object[capacity];
      for (int i = 0; form != null && i < size; i++) {
        objects[i] = nulls != null && nulls[i] ? null : form.unpack(longs[i]);
      }
      form = null;
      longs = NO_LONGS;
      nulls = null;
    }
    return objects;
  }

  private void makeRoom() {
    if (size == capacity) {
      resize(2 * capacity);
    }
  }

  private void resize(int wanted) {
    if (wanted != capacity) {
      capacity = wanted;
      longs = form == null ? longs : Arrays.copyOf(longs, wanted);
      nulls = nulls == null ? null : Arrays.copyOf(nulls, wanted);
      objects = objects == null ? null : Arrays.copyOf(objects, wanted);
    }
  }
}
