package io.ringsql.storage.vector;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Joins vectors end to end, in the most compact form that they share. */
final class VectorConcat {
  private VectorConcat() {}

  static ColumnVector of(List<ColumnVector> parts) {
    int size = parts.stream().mapToInt(ColumnVector::size).sum();
    LongForm form = sharedForm(parts);
    if (form != null) {
      return longs(parts, form, size);
    }
    return parts.stream().anyMatch(DictionaryVector.class::isInstance)
        ? dictionary(parts, size)
        : oneByOne(parts, size);
  }

  private static @Nullable LongForm sharedForm(List<ColumnVector> parts) {
    LongForm form = null;
    for (ColumnVector part : parts) {
      if (part instanceof LongVector longs && (form == null || form.equals(longs.form()))) {
        form = longs.form();
      } else if (!(part instanceof ConstantVector constant && constant.value() == null)) {
        return null;
      }
    }
    return form;
  }

  private static LongVector longs(List<ColumnVector> parts, LongForm form, int size) {
    long[] values = new long[size];
    boolean[] nulls = null;
    int offset = 0;
    for (ColumnVector part : parts) {
      if (part instanceof LongVector longs) {
        System.arraycopy(longs.values(), 0, values, offset, longs.size());
      }
      if (!(part instanceof LongVector longs) || longs.nulls() != null) {
        nulls = nulls == null ? new boolean[size] : nulls;
        for (int i = 0; i < part.size(); i++) {
          nulls[offset + i] = part.isNull(i);
        }
      }
      offset += part.size();
    }
    return new LongVector(form, values, nulls);
  }

  /** The dictionaries go end to end too. A part without one is its own. */
  private static ColumnVector dictionary(List<ColumnVector> parts, int size) {
    IdentityHashMap<ColumnVector, Integer> starts = new IdentityHashMap<>();
    List<@Nullable Object> entries = new ArrayList<>();
    int[] ids = new int[size];
    int offset = 0;
    for (ColumnVector part : parts) {
      int[] own = part instanceof DictionaryVector coded ? coded.ids() : null;
      ColumnVector values = part instanceof DictionaryVector coded ? coded.dictionary() : part;
      int start = starts.computeIfAbsent(values, unused -> entries.size());
      for (int i = entries.size() - start; i < values.size(); i++) {
        entries.add(values.get(i));
      }
      for (int i = 0; i < part.size(); i++) {
        ids[offset++] = start + (own == null ? i : own[i]);
      }
    }
    ObjectVector dictionary = new ObjectVector(entries.toArray());
    return entries.size() > size ? dictionary.copy(ids) : new DictionaryVector(dictionary, ids);
  }

  private static ColumnVector oneByOne(List<ColumnVector> parts, int size) {
    VectorBuilder all = new VectorBuilder(size);
    for (ColumnVector part : parts) {
      for (int i = 0; i < part.size(); i++) {
        all.add(part, i);
      }
    }
    return all.build();
  }
}
