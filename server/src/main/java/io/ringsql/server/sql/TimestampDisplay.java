package io.ringsql.server.sql;

import com.google.common.reflect.Reflection;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.sql.Timestamp;
import org.jspecify.annotations.Nullable;

/**
 * Has SQLLine show timestamps as {@code getString} does. It prints {@code getObject(i).toString()},
 * which would be in the JVM's zone and have no offset, whatever the session's zone.
 */
final class TimestampDisplay implements InvocationHandler {
  private final Object target;

  private TimestampDisplay(Object target) {
    this.target = target;
  }

  static Connection on(Connection connection) {
    return Reflection.newProxy(Connection.class, new TimestampDisplay(connection));
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
      throws Throwable {
    Object result;
    try {
      result = method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    }
    if (result instanceof Statement || result instanceof ResultSet) {
      Class<?> declared = method.getReturnType();
      return declared.isInterface()
          ? Reflection.newProxy(declared, new TimestampDisplay(result))
          : result;
    }
    return result instanceof Timestamp timestamp
            && target instanceof ResultSet row
            && arguments != null
            && arguments[0] instanceof Integer column
        ? withText(timestamp, row.getString(column))
        : result;
  }

  /**
   * Returns a timestamp whose {@code toString} is {@code text}. A string would not do, since a
   * format that the user sets in SQLLine needs a timestamp.
   */
  private static Timestamp withText(Timestamp timestamp, String text) {
    return new Timestamp(timestamp.getTime()) {
      @Override
      public String toString() {
        return text;
      }
    };
  }
}
