package io.ringsql.adapter.function;

import static java.util.Objects.requireNonNull;

import io.ringsql.adapter.type.Domain;
import io.ringsql.storage.type.Bytes;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Period;
import org.jspecify.annotations.Nullable;

/** A domain together with its Java class, so that the code of an overload is type-checked. */
record Type<T>(Domain domain, Class<T> javaClass) {
  static final Type<Boolean> BOOLEAN = new Type<>(Domain.BOOLEAN, Boolean.class);
  static final Type<Integer> INT = new Type<>(Domain.INT, Integer.class);
  static final Type<Long> BIGINT = new Type<>(Domain.BIGINT, Long.class);
  static final Type<BigDecimal> DECIMAL = new Type<>(Domain.DECIMAL, BigDecimal.class);
  static final Type<Float> FLOAT = new Type<>(Domain.FLOAT, Float.class);
  static final Type<Double> DOUBLE = new Type<>(Domain.DOUBLE, Double.class);
  static final Type<String> TEXT = new Type<>(Domain.TEXT, String.class);
  static final Type<Bytes> BLOB = new Type<>(Domain.BLOB, Bytes.class);
  static final Type<LocalDate> DATE = new Type<>(Domain.DATE, LocalDate.class);
  static final Type<LocalTime> TIME = new Type<>(Domain.TIME, LocalTime.class);
  static final Type<Instant> TIMESTAMP = new Type<>(Domain.TIMESTAMP, Instant.class);
  static final Type<java.util.UUID> UUID = new Type<>(Domain.UUID, java.util.UUID.class);
  static final Type<java.util.UUID> TIMEUUID = new Type<>(Domain.TIMEUUID, java.util.UUID.class);
  static final Type<Period> PERIOD = new Type<>(Domain.PERIOD, Period.class);
  static final Type<Duration> DURATION = new Type<>(Domain.DURATION, Duration.class);

  T cast(@Nullable Object value) {
    return javaClass.cast(requireNonNull(value));
  }
}
